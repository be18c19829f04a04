import { useState } from "preact/hooks";
import { Field, Form } from "../forms/Form";
import { PRESET_NAMES } from "../i18n/labels";
import { formatRange, toLocalInput } from "../i18n/times";
import { t } from "../i18n/translate";
import { chosenPreset, chosenRange, fixedTo, PRESETS, type Preset, zone } from "../state/range";
import { go, linkHere, type Params } from "../state/route";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";

export function TimePicker() {
  const [open, setOpen] = useState(false);
  const [preset, range] = [chosenPreset(), chosenRange()];
  const close = () => setOpen(false);
  // A paging cursor is valid only for its own range.
  const linkFor = (params: Params) => linkHere({ ...params, next: undefined, page: undefined });
  const fix = async (field: (name: string) => string) => {
    const [from, to] = [new Date(field("from")).getTime(), new Date(field("to")).getTime()];
    if (!(from > 0 && from < to)) {
      throw new Error(t("The end must come after the start."));
    }
    go(linkFor(fixedTo({ from, to })));
    close();
  };
  return (
    <>
      <button type="button" class="button time-button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Icon name="clock" />
        <span class="clipped">{preset ? t(PRESET_NAMES[preset]) : formatRange(range)}</span>
        <Icon name="down" />
      </button>
      {open && (
        <Dialog kind="time-picker" label={t("Time range")} onClose={close}>
          <ul class="menu">
            {(Object.keys(PRESETS) as Preset[]).map((one) => (
              <li>
                <a
                  href={linkFor({ range: one, from: undefined, to: undefined })}
                  aria-current={one === preset}
                  onClick={close}
                >
                  {t(PRESET_NAMES[one])}
                </a>
              </li>
            ))}
          </ul>
          <Form layout="stacked" submit={t("Apply")} onSubmit={fix}>
            <Field
              label={t("From")}
              name="from"
              type="datetime-local"
              required
              defaultValue={toLocalInput(range.from)}
            />
            <Field
              label={t("To")}
              name="to"
              type="datetime-local"
              required
              defaultValue={toLocalInput(range.to)}
              hint={t("Times are in {zone}.", { zone })}
            />
          </Form>
        </Dialog>
      )}
    </>
  );
}
