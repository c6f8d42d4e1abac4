/** Draws in the colours that the style sheet names, so that the canvas follows light and dark. */
export class Pen {
  private readonly style = getComputedStyle(document.documentElement);
  private readonly colours: Record<string, string> = {};

  constructor(readonly context: CanvasRenderingContext2D) {
    context.font = '12px system-ui, sans-serif';
    context.textBaseline = 'middle';
  }

  use(colour: string, opacity = 1): this {
    this.context.fillStyle =
      this.context.strokeStyle =
      this.colours[colour] ??=
        this.style.getPropertyValue(`--${colour}`);
    this.context.globalAlpha = opacity;
    return this;
  }

  /** Its sides may be far out of sight, where a canvas loses precision. */
  band(fromX: number, toX: number, y: number, heightPx: number): void {
    const left = Math.max(fromX, -10);
    const right = Math.min(toX, this.context.canvas.clientWidth);
    if (right >= left) this.context.fillRect(left, y, Math.max(1.5, right - left), heightPx);
  }

  line(fromX: number, fromY: number, toX: number, toY: number): void {
    this.context.beginPath();
    this.context.moveTo(fromX, fromY);
    this.context.lineTo(toX, toY);
    this.context.stroke();
  }

  dot(x: number, y: number, radiusPx: number): void {
    this.context.beginPath();
    this.context.arc(x, y, radiusPx, 0, 2 * Math.PI);
    this.context.fill();
  }

  /** Its tip is at the second point. */
  arrowhead(fromX: number, fromY: number, x: number, y: number): void {
    const angle = Math.atan2(fromY - y, fromX - x);
    for (const side of [0.45, -0.45]) this.line(x, y, x + 7 * Math.cos(angle + side), y + 7 * Math.sin(angle + side));
  }

  cross(x: number, y: number, radiusPx: number): void {
    for (const side of [radiusPx, -radiusPx]) this.line(x - radiusPx, y - side, x + radiusPx, y + side);
  }

  text(text: string, x: number, y: number, widthPx?: number): void {
    this.context.fillText(text, x, y, widthPx);
  }
}
