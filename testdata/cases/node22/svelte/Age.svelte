<svelte:head>
  <script>throw new Error('want:none')</script>
</svelte:head>

<script module lang="ts">
  export function parse(text: string): number {
    if (text === '') throw new SyntaxError('empty'); // want:caught
    return Number(text);
  }
</script>

<script lang="ts">
  let { age }: { age: number } = $props();
  let seen = $state(0);
  function check(n: number) {
    if (n < 0) throw new RangeError('negative'); // want:caught
    if (n > 200) throw new RangeError('too old'); // want:survived
    if (n === 7) throw new RangeError('seven'); // want:unfired
    return n;
  }
  const years = $derived(check(age) + seen);
</script>

{#if years > 1}<p>{years} ✓</p>{/if}
