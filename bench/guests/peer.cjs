const socket = require('node:dgram').createSocket('udp4');
socket.on('message', (message, { port, address }) => socket.send('pong', port, address)).bind(7000);
