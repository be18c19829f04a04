import { t } from "../i18n/translate";
import { language, theme } from "../state/preferences";
import { IconButton } from "./Icon";

export function Brand() {
  return (
    <div class="brand">
      <img src="console/icon.svg" alt="" width={26} height={26} />
      Catamount
    </div>
  );
}

export function Preferences() {
  const [dark, chinese] = [theme.value === "dark", language.value === "zh"];
  return (
    <>
      <button
        type="button"
        class="button quiet square"
        lang={chinese ? "en" : "zh-Hans"}
        title={chinese ? "English" : "中文"}
        onClick={() => language.set(chinese ? "en" : "zh")}
      >
        {chinese ? "EN" : "中"}
      </button>
      <IconButton
        icon={dark ? "sun" : "moon"}
        label={t(dark ? "Light theme" : "Dark theme")}
        onClick={() => theme.set(dark ? "light" : "dark")}
      />
    </>
  );
}
