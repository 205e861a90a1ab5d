import { keepToken } from './api.js';
import { h, notice } from './dom.js';
import { field, form, input } from './forms.js';

export function signInView(refusal, signedIn) {
  const token = input('', { type: 'password', required: true, pattern: '\\s*[!-~]+\\s*' });
  const problem = notice();
  problem.say(refusal, true);
  const submit = () => {
    keepToken(token.value.trim());
    signedIn();
  };
  return {
    element: form({ class: 'card narrow' }, submit,
      h('h1', {}, 'Sign in'),
      field('Token', token, 'From "sluice token" or your identity provider. It is kept until this tab closes.'),
      problem.element,
      h('button', { class: 'primary' }, 'Sign in')),
  };
}
