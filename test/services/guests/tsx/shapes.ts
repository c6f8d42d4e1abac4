// An enum needs a real compiler, where plain annotations could be stripped.
export enum Shape {
  Square,
  Circle,
}

export function area(shape: Shape, size: number): number {
  return size ** 2 * (shape === Shape.Circle ? Math.PI : 1);
}
