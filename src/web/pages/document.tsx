/** The frame that the set-up pages and the dashboard share. */

import type { ComponentChildren, VNode } from "preact";
import { icon, styleSheet } from "./assets.js";

interface Props {
  title: string;
  children: ComponentChildren;
}

export function Document({ title, children }: Props): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <title>{`${title} · iffy`}</title>
        <link rel="icon" href={icon.path} />
        <link rel="stylesheet" href={styleSheet.path} />
      </head>
      <body>{children}</body>
    </html>
  );
}

export function Brand(): VNode {
  return (
    <a class="brand" href="/">
      <img src={icon.path} alt="" width="28" height="28" />
      iffy
    </a>
  );
}

/** A page with one thing to say or ask. */
export function Notice({ title, children }: Props): VNode {
  return (
    <Document title={title}>
      <main class="notice">
        <Brand />
        <div class="card">
          <h1>{title}</h1>
          {children}
        </div>
      </main>
    </Document>
  );
}

export function HiddenFields({ fields }: { fields: Record<string, string | number | undefined> }): VNode {
  return (
    <>
      {Object.entries(fields).map(
        ([name, value]) => value !== undefined && <input type="hidden" name={name} value={value} />,
      )}
    </>
  );
}
