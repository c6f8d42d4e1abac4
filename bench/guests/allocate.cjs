// Builds binary trees, a few of which live long enough to be promoted.
const build = (depth) => (depth === 0 ? {} : { left: build(depth - 1), right: build(depth - 1) });
const count = ({ left, right }) => (left ? 1 + count(left) + count(right) : 1);

const kept = [];
let nodes = 0;
for (let round = 0; round < process.argv[2]; round++) nodes += count((kept[round % 8] = build(16)));
console.log(nodes);
