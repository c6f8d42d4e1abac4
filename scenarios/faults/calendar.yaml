description: The last second of a leap day, on America's west coast
nodes:
  - { name: app, program: node, args: [dates.js], workload: true }
events:
  - { at: 0s, action: { type: set_zone, zone: America/Los_Angeles } }
  - { at: 0s, action: { type: set_date, to: '2028-02-29T23:59:59-08:00' } }
