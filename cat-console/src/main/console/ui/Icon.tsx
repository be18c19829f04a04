const PATHS = {
  overview: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  diagnosis: "M5 12a7 7 0 1 0 14 0 7 7 0 0 0-14 0M12 2v5M12 17v5M2 12h5M17 12h5M12 12v.01",
  deploys: "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5",
  flame: "M3 4h18v4H3zM3 10h12v4H3zM17 10h4v4h-4zM3 16h7v4H3z",
  bell: "M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zM10 20.5h4",
  map: "M3 9.500h5v5H3zM16 3h5v5h-5zM16 16h5v5h-5zM8 12h4M16 5.500h-4v13h4",
  storage: "M4 6c0-4 16-4 16 0s-16 4-16 0v12c0 4 16 4 16 0V6M4 12c0 4 16 4 16 0",
  transactions: "M4 4v16h16M8 15l4-5 3 3 5-7",
  changes: "M3 17h7V7h11M17 3l4 4-4 4",
  warning: "M12 4l9.500 16h-19zM12 10v4M12 17v.01",
  limits: "M3 8h18M3 20l4-6 3 3 4-9M18 8v12",
  traces: "M3 5h18M6 10h9M9 15h4M14 20h6",
  live: "M3 12h4l3-7 4 14 3-7h4",
  events: "M5 21V4h13l-3 4.500 3 4.500H5",
  cross: "M4 8h16M16 4l4 4-4 4M20 16H4M8 12l-4 4 4 4",
  cost: "M12 3l9 5-9 5-9-5zM3 12.500l9 5 9-5M3 17l9 5 9-5",
  heart: "M12 20l-7.500-8a4.600 4.600 0 0 1 7.500-5.500 4.600 4.600 0 0 1 7.500 5.500z",
  business: "M5 20v-8M12 20V4M19 20V9",
  plugin: "M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3",
  server: "M4 4h16v7H4zM4 13h16v7H4zM8 7.500h.01M8 16.500h.01",
  settings: "M4 7h9M17 7h3M15 4v6M4 17h3M11 17h9M9 14v6",
  search: "M4 10.500a6.500 6.500 0 1 0 13 0 6.500 6.500 0 0 0-13 0M15.500 15.500L20 20",
  clock: "M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0M12 7v5l3 2",
  info: "M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0M12 11v5M12 8v.01",
  refresh: "M20 12a8 8 0 1 1-2.500-5.800L20 9M20 4v5h-5",
  menu: "M4 6h16M4 12h16M4 18h16",
  down: "M6 9l6 6 6-6",
  right: "M9 6l6 6-6 6",
  left: "M15 6l-6 6 6 6",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  check: "M5 12.500l4.500 4.500L19 7",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  moon: "M20 14.500A8.500 8.500 0 1 1 9.500 4 7 7 0 0 0 20 14.500",
  sun: "M8 12a4 4 0 1 0 8 0 4 4 0 0 0-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.500 1.500M17.500 17.500L19 19M5 19l1.500-1.500M17.500 6.500L19 5",
  dashboard: "M4 4h7v9H4zM14 4h6v5h-6zM14 12h6v8h-6zM4 16h7v4H4z",
  pin: "M8 3h8M9.500 3v6L6 14h12l-3.500-5V3M12 14v7",
  open: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  screen: "M3 4h18v12H3zM12 16v4M8 20h8",
  leave: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: IconName; label: string; onClick(): void; disabled?: boolean }) {
  const { icon, label, ...button } = props;
  return (
    <button type="button" class="button quiet square" aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}

export function IconLink({ icon, label, href }: { icon: IconName; label: string; href: string }) {
  return (
    <a class="button quiet square" aria-label={label} title={label} href={href}>
      <Icon name={icon} />
    </a>
  );
}
