const startMs = performance.now();
for (let count = 0; count < 1000; count++) Date.now();
console.log(`1000 clock reads took ${Math.round(performance.now() - startMs)} ms`);
