// Each of these takes milliseconds to load, and most commands use few of them.
export const childProcess = () => process.getBuiltinModule('node:child_process');
export const nodeCrypto = () => process.getBuiltinModule('node:crypto');
export const net = () => process.getBuiltinModule('node:net');
export const tty = () => process.getBuiltinModule('node:tty');
export const v8 = () => process.getBuiltinModule('node:v8');
