exports.age = (n) => {
  if (n < 0) throw new RangeError('negative'); // want:caught
  if (n > 200) throw new RangeError('too old'); // want:unfired
};
