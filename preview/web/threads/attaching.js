// While a thread waits for the pick that attaches it again, says so. That lasts through a visit to another document.

import { visit } from '../memory.js';
import { notice } from '../notices.js';
import { state, update, watch } from '../store.js';
import { HOW_TO_PICK } from '../surface.js';

export function startAttaching() {
  update({ attaching: visit.recall('attaching') ?? null });
  watch(['attaching'], () => {
    visit.keep('attaching', state.attaching);
    const cancel = { label: 'Cancel', run: () => update({ attaching: null }) };
    notice(
      'attach',
      state.attaching ? `${HOW_TO_PICK} the text that this comment belongs to, here or in another document.` : '',
      cancel,
    );
  });
}
