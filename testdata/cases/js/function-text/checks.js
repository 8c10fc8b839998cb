exports.inContext = (name) => {
  if (name === null) throw new Error('no name'); // want:survived
  if (name.length === 0) throw new Error('empty'); // want:caught
  if (name.length > 9) throw new Error('long'); // want:unfired
};

exports.inWorker = (name) => {
  if (name === null) throw new Error('no name'); // want:survived
  if (name.length === 0) throw new Error('empty'); // want:caught
};
