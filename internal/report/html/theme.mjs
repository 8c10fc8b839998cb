// Light or dark follows the system until the reader chooses. Storage may be forbidden, as in a sandboxed frame.

const themeKey = 'naysay.theme';

export function restoreTheme() {
  try {
    document.documentElement.dataset.theme = localStorage.getItem(themeKey) ?? '';
  } catch {
    // No storage: follow the system's theme.
  }
}

export function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
  try {
    localStorage.setItem(themeKey, dataset.theme);
  } catch {
    // No storage: the choice lasts until the page is closed.
  }
}
