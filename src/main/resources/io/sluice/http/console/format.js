const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const NOTHING = '–';

export const number = value => (value == null ? NOTHING : NUMBER.format(value));

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export const capitalized = word => word[0].toUpperCase() + word.slice(1).toLowerCase();

/** The two largest units, such as "5 min 3 s". */
export function duration(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const pair = (large, unit, small, smallUnit) => `${Math.floor(large)} ${unit}${small ? ` ${small} ${smallUnit}` : ''}`;
  if (seconds >= 3600) return pair(seconds / 3600, 'h', Math.floor(seconds / 60) % 60, 'min');
  return seconds >= 60 ? pair(seconds / 60, 'min', seconds % 60, 's') : `${seconds} s`;
}
