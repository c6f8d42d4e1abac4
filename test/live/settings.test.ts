import t from 'tap';
import { createNetwork } from '../../src/net/network.ts';
import { findServiceRoute } from '../../src/net/services.ts';
import { createTcpSocket } from '../../src/net/tcp/connection.ts';
import { scenarioToValue } from '../../src/scenario/keys/scenario.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { applyOptions } from '../../src/scenario/options.ts';
import { createTimeline } from '../../src/timeline/timeline.ts';
import { writeScenario } from '../support/weft.ts';

const load = (keys) => loadScenario(writeScenario({ nodes: [{ name: 'web', program: 'node' }], ...keys }));

t.test('live, publish and allow go into the schedule as they were meant', async (t) => {
  const scenario = load({ publish: ['web:80', '9000:0:81'], allow: ['DB.test:5432'] });
  const written = scenarioToValue(applyOptions(scenario, { live: true, allow: ['[0:0::1]:6379'] }));
  t.has(written, { live: true, publish: ['80:web:80', '9000:web:81'], allow: ['db.test:5432', '[::1]:6379'] });
  t.same(scenarioToValue(load(written)), written);
});

t.test('a mistake in publish or allow is named', async (t) => {
  t.throws(() => load({ publish: ['80'] }), /write it like "web:8080"/);
  t.throws(() => load({ publish: ['wbe:80'] }), /wbe/);
  t.throws(() => load({ publish: ['web:80', '80:web:81'] }), /port 80 is given twice/);
  t.throws(() => load({ allow: ['localhost:70000'] }), /not a port/);
  t.throws(() => load({ allow: ['web:80'] }), /names a simulated node/);
  t.throws(() => applyOptions(load({}), { allow: ['redis://localhost'] }), /--allow: .* is not a host and a port/);
});

// Only the model runs here: nothing is looked up or connected to on the host.
t.test('an allowed name resolves inside the world, and only its allowed port has a route', async (t) => {
  const network = createNetwork(load({ allow: ['db.test:5432'] }), createTimeline(1n));
  const [{ data: address }] = network.names.get('db.test');
  const routeTo = (port) => findServiceRoute(network, createTcpSocket(network.hosts[0], 4), { address, port });
  t.equal(routeTo(5432).host, network.services[0].host);
  t.equal(routeTo(22), undefined);
});
