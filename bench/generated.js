// Models for measurements and tests that must work without any model file.

/** OBJ text for a bumpy ball of about this many triangles. @param {number} triangles */
export function ballObj(triangles) {
  const rows = Math.round(Math.sqrt(triangles / 4));
  const columns = 2 * rows;
  const lines = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [down, around] = [(Math.PI * row) / rows, (2 * Math.PI * column) / columns];
      const radius = 1 + 0.12 * Math.sin(6 * down) * Math.sin(7 * around);
      const ring = radius * Math.sin(down);
      const place = [ring * Math.cos(around), radius * Math.cos(down), ring * Math.sin(around)];
      lines.push(`v ${place.map((n) => n.toFixed(6)).join(" ")}`);
    }
  }
  for (let here = 1; here <= rows * columns; here++) {
    const next = here % columns ? here + 1 : here + 1 - columns;
    lines.push(
      `f ${here} ${next} ${next + columns}`,
      `f ${here} ${next + columns} ${here + columns}`,
    );
  }
  return lines.join("\n") + "\n";
}
