<!-- Âge: <script>throw new Error('want:none')</script> -->
<template>
  <p :title="years > 1 ? 'years' : 'year'">{{ years }} ✓</p>
</template>

<script setup lang="ts" generic="T extends Array<string>">
import { computed } from 'vue';

const props = defineProps({
  age: {
    type: Number,
    validator(n: number) {
      if (n === 13) throw new RangeError('unlucky'); // want:caught
      return true;
    },
  },
});
const emit = defineEmits<{ seen: [] }>();
if (props.age! < 0) throw new RangeError('negative'); // want:caught
const years = computed(() => {
  if (props.age! > 200) throw new RangeError('too old'); // want:survived
  if (props.age === 7) throw new RangeError('seven'); // want:unfired
  return props.age!;
});
emit('seen');
defineExpose({ years });
</script>

<script lang="ts">
import { computed } from 'vue';

export function parse(text: string): number {
  if (text === '') throw new SyntaxError('empty'); // want:caught
  return Number(text);
}
</script>
