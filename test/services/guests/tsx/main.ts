import { area, Shape } from './shapes.ts';

const side: number = 7;
console.log(`${Shape[Shape.Square]} of ${area(Shape.Square, side)}`);
