import { randomUUID } from 'node:crypto';
import express from 'express';

const port = Number(process.argv[2] ?? 3000);
const notes = new Map();

const app = express().use(express.json());
app.get('/notes', (request, response) => response.json([...notes.values()]));
app.post('/notes', (request, response) => {
  const note = { id: randomUUID(), text: request.body.text, at: new Date() };
  notes.set(note.id, note);
  response.status(201).json(note);
});
app.listen(port, (error) => {
  if (error) throw error;
  console.log(`listening on port ${port}`);
});
