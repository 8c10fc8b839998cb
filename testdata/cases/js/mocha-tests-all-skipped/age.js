exports.age = (n) => {
  if (n < 0) throw new RangeError('negative');
};
