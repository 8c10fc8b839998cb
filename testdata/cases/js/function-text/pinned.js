exports.pinned = (role) => {
  if (role !== 'admin') throw new Error('forbidden'); // want:caught
};
