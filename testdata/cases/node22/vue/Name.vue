<script>
export default {
  props: ['name'],
  created() {
    if (!this.name) throw new TypeError('no name'); // want:caught
  },
};
</script>
<template><b>{{ name }}</b></template>
