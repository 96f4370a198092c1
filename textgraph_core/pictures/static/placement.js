// Gives each label the free spot nearest to where the layout wants it, so that none overlap.

const GAP = 5;

export class Placement {
  constructor(width, height) {
    Object.assign(this, { width, height, boxes: new Map() });
  }

  // A node that is placed stays put. Returns undefined if the canvas has no room left.
  place(node, width, height) {
    if (!this.boxes.has(node.id)) {
      const margin = 14;
      const x = margin + width / 2 + node.x * (this.width - width - 2 * margin);
      const y = margin + height / 2 + node.y * (this.height - height - 2 * margin);
      const reach = Math.hypot(this.width, this.height);
      // A sunflower spiral visits spots evenly, nearest first.
      for (let turn = 0, radius = 0; radius < reach; radius = 5 * Math.sqrt(++turn)) {
        const box = { x: x + 1.4 * radius * Math.cos(2.4 * turn), y: y + radius * Math.sin(2.4 * turn), width, height };
        if (this.isFree(box)) return this.boxes.set(node.id, box).get(node.id);
      }
      this.boxes.set(node.id, undefined);
    }
    return this.boxes.get(node.id);
  }

  keepOnly(ids) {
    for (const id of this.boxes.keys()) if (!ids.has(id)) this.boxes.delete(id);
  }

  isFree({ x, y, width, height }, alsoTaken = []) {
    if (x < width / 2 || y < height / 2 || x > this.width - width / 2 || y > this.height - height / 2) return false;
    for (const other of [...this.boxes.values(), ...alsoTaken]) {
      const clashes = other && Math.abs(other.x - x) < (other.width + width) / 2 + GAP && Math.abs(other.y - y) < (other.height + height) / 2 + GAP;
      if (clashes) return false;
    }
    return true;
  }
}
