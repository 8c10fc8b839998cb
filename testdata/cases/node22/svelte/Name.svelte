<script>
  export let name;
  $: short = name.length < 2;
  $: if (short) throw new RangeError('short'); // want:caught
</script>

<b>{name}</b>
