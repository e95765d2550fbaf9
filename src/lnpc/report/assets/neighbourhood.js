const PICTURE = { width: 420, height: 250 };
const OUTER = { x: 190, y: 108 };
const INNER = { x: 116, y: 64 };
const BENDS = [0, 0.07, -0.07, 0.14, -0.14, 0.21, -0.21, 0.3, -0.3, 0.42, -0.42];
const LONGEST_LABEL = 10;
const PICTURE_KEYS = {
  partner: "Shared partner without it",
  direct: "Direct link",
  path: "Two-step path",
  alike: "Alike in other evidence",
  distant: "Further away",
};

/** The protein in the middle, its contributors around it, and between them the partners they share. */
function neighbourhood(proteins, protein, routes, hasTerm) {
  const slots = routes.length < 3 ? 4 : routes.length;
  const on = (ring, turn) => ({ x: ring.x * Math.sin(turn * 2 * Math.PI), y: -ring.y * Math.cos(turn * 2 * Math.PI) });
  const nodes = new Map([[protein, { x: 0, y: 0, kind: "subject", scale: 1.12 }]]);
  routes.forEach((route, i) => {
    const turn = routes.length < 3 ? 0.2 + i / 2 : i / routes.length;
    nodes.set(route.protein, { ...on(OUTER, turn), kind: "contributor", scale: 1 });
  });
  const free = range(slots).map((i) => on(INNER, (i + 0.5) / slots));
  for (const [partner, served] of partnersToDraw(routes, nodes).slice(0, slots)) {
    const distance = (slot) => served.reduce((sum, own) => sum + Math.hypot(slot.x - own.x, slot.y - own.y), 0);
    free.sort((a, b) => distance(a) - distance(b));
    nodes.set(partner, { ...free.shift(), kind: hasTerm(partner) ? "contributor" : "partner", scale: 0.86 });
  }
  const { width, height } = PICTURE;
  const label = `The proteins around ${proteins.label(protein)}. The list below says the same in words.`;
  return svg(
    "svg",
    { class: "neighbourhood", viewBox: `${-width / 2} ${-height / 2} ${width} ${height}`, role: "img", "aria-label": label },
    edges(protein, routes, nodes),
    [...nodes].map(([own, node]) => pill(proteins.label(own), node)),
  );
}

/** Shared partners with the contributors that each serves. Those that alone join a contributor come first. */
function partnersToDraw(routes, nodes) {
  const served = new Map();
  const need = new Map();
  for (const route of routes) {
    route.through.forEach(({ protein }, place) => {
      if (nodes.has(protein)) return;
      served.set(protein, [...(served.get(protein) ?? []), nodes.get(route.protein)]);
      need.set(protein, (need.get(protein) ?? 0) + (route.direct === NONE && place === 0 ? 100 : 1));
    });
  }
  return [...served].sort(([a], [b]) => need.get(b) - need.get(a));
}

function edges(protein, routes, nodes) {
  const drawn = new Map();
  const join = (a, b, kind, width = 1) => {
    const [from, to] = [nodes.get(a), nodes.get(b)];
    const { x, y } = controlPoint(from, to, [...nodes.values()]);
    const line = svg("path", { class: kind, d: `M${from.x} ${from.y}Q${x} ${y} ${to.x} ${to.y}`, "stroke-width": width });
    const key = `${Math.min(a, b)} ${Math.max(a, b)}`;
    drawn.delete(key); // so that the strong lines, which come last, lie on top
    drawn.set(key, line);
  };
  for (const route of routes) {
    const through = route.through.filter((partner) => nodes.has(partner.protein));
    for (const partner of through) {
      join(protein, partner.protein, "path");
      join(partner.protein, route.protein, "path");
    }
    if (!through.length) join(protein, route.protein, "distant");
  }
  for (const route of routes.filter((own) => own.direct !== NONE || own.reasons.length)) {
    join(protein, route.protein, route.direct === NONE ? "alike" : "direct", 1.25 + (3 * route.share) / routes[0].share);
  }
  return [...drawn.values()];
}

/** The least bend that takes a line clear of the other proteins, at which it would seem to end. */
function controlPoint(from, to, nodes) {
  const others = nodes.filter((node) => node !== from && node !== to);
  const controls = BENDS.map((bend) => ({
    x: (from.x + to.x) / 2 + bend * (from.y - to.y),
    y: (from.y + to.y) / 2 + bend * (to.x - from.x),
  }));
  const clearAt = (control, t) => {
    const [x, y] = ["x", "y"].map((k) => (1 - t) ** 2 * from[k] + 2 * t * (1 - t) * control[k] + t ** 2 * to[k]);
    return Math.abs(y) < PICTURE.height / 2 && others.every((node) => Math.abs(node.x - x) > 32 || Math.abs(node.y - y) > 16);
  };
  return controls.find((control) => range(24).every((step) => clearAt(control, step / 24))) ?? controls[0];
}

function pill(name, { x, y, kind, scale }) {
  const text = name.length > LONGEST_LABEL ? `${name.slice(0, 3)}…${name.slice(4 - LONGEST_LABEL)}` : name;
  const width = 8 * text.length + 16;
  const reach = (PICTURE.width - width) / 2 - 1;
  return svg(
    "g",
    { class: kind, transform: `translate(${Math.min(Math.max(x, -reach), reach)} ${y}) scale(${scale})` },
    svg("title", {}, name),
    svg("rect", { x: -width / 2, y: -12, width, height: 24, rx: 12 }),
    svg("text", { y: 4.3 }, text),
  );
}
