/** What every signed-in page is given, and the parts that they share. */

import type { ComponentChildren, VNode } from "preact";
import { grouped } from "../../core/numbers.js";
import type { Context } from "../../jobs/job.js";
import { Brand, Document, HiddenFields } from "../pages/document.js";
import { Refusal, type Fields } from "../pages/reply.js";
import type { Account, VisibleRepository } from "./access.js";
import { accountPath } from "./paths.js";
import type { Session } from "./sessions.js";

export interface Visit {
  context: Context;
  session: Session;
  account: Account;
  /** The address asked for, from the server's root. */
  url: string;
  /** The query, or the form that was posted. */
  fields: Fields;
  /** The number in the address, as in `findings/12`. */
  id: number;
}

/** What is closed to someone looks the same as what does not exist. */
export function notFound(): Refusal {
  return new Refusal(404, "Nothing here", "This page does not exist, or GitHub gives you no access to what it shows.");
}

/** The one that the address names, or else all that this person may see. */
export function chosenRepositories({ account, fields }: Visit): VisibleRepository[] {
  const named = account.repositories.filter(({ name }) => name === (fields.repository ?? name));
  if (named.length === 0) throw notFound();
  return named;
}

/** The one that the address names, or else a private one, since those learn from all the others. */
export function chosenRepository(visit: Visit): VisibleRepository {
  const repositories = chosenRepositories(visit);
  return repositories.find(({ isPrivate }) => isPrivate) ?? repositories[0]!;
}

/** `value` if it is one of the options' keys. */
export function chosen<Key extends string>(
  value: string | undefined,
  options: Record<Key, string>,
  usual: NoInfer<Key>,
): Key {
  return value !== undefined && Object.hasOwn(options, value) ? (value as Key) : usual;
}

const tabs = { overview: "Overview", findings: "Findings", learnt: "Learnt", patterns: "Patterns" };

interface LayoutProps {
  visit: { session: Session; account?: Account };
  tab?: keyof typeof tabs;
  title: string;
  children: ComponentChildren;
}

export function Layout({ visit: { session, account }, tab, title, children }: LayoutProps): VNode {
  return (
    <Document title={account ? `${title} · ${account.name}` : title}>
      <a class="skip button" href="#content">
        Skip to the content
      </a>
      <header class="top">
        <div class="bar">
          <Brand />
          {account && <span class="account">{account.name}</span>}
          <OwnForm session={session} action="/logout">
            <span class="wide">{session.login}</span>
            <button class="quiet">Sign out</button>
          </OwnForm>
        </div>
        {account && (
          <nav class="tabs" aria-label="Pages">
            {Object.entries(tabs).map(([page, label]) => (
              <a href={accountPath(account, page)} aria-current={page === tab ? "page" : undefined}>
                {label}
              </a>
            ))}
          </nav>
        )}
      </header>
      <main class="page" id="content">
        {children}
      </main>
    </Document>
  );
}

interface FormProps {
  session: Session;
  action: string;
  /** Where to go afterwards. */
  next?: string;
  class?: string;
  children: ComponentChildren;
}

export function OwnForm({ session, next, children, ...attributes }: FormProps): VNode {
  return (
    <form method="post" {...attributes}>
      <HiddenFields fields={{ token: session.formToken, next }} />
      {children}
    </form>
  );
}

interface SelectProps {
  name: string;
  label: string;
  chosen: string | number | undefined;
  options: (readonly [value: string, label: string])[];
}

export function Select({ name, label, chosen = "", options }: SelectProps): VNode {
  return (
    <div class="field">
      <label for={name}>{label}</label>
      <select id={name} name={name}>
        {options.map(([value, text]) => (
          <option value={value} selected={value === String(chosen)}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function RepositorySelect({ visit, offersAll = false }: { visit: Visit; offersAll?: boolean }): VNode {
  const options: SelectProps["options"] = visit.account.repositories.map(({ name }) => [name, name]);
  if (offersAll) options.unshift(["", "All"]);
  return (
    <Select
      name="repository"
      label="Repository"
      chosen={offersAll ? visit.fields.repository : chosenRepository(visit).name}
      options={options}
    />
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="card empty">
      <h2>{title}</h2>
      <p class="muted">{children}</p>
    </div>
  );
}

/** Scrolls sideways on a phone, and by keyboard. */
export function Table({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <div class="scroll" role="region" aria-label={label} tabindex={0}>
      <table>{children}</table>
    </div>
  );
}

/** From 1. Anything that is no page number means the first. */
export function pageNumberOf({ page = "" }: Fields): number {
  return /^[1-9]\d{0,6}$/.test(page) ? Number(page) : 1;
}

interface PagerProps {
  visit: Visit;
  tab: keyof typeof tabs;
  page: number;
  hasNext: boolean;
  pages?: number;
}

export function Pager({ visit: { account, fields }, tab, page, hasNext, pages }: PagerProps): VNode | null {
  if (page === 1 && !hasNext) return null;
  const to = (number: number): string => accountPath(account, tab, { ...fields, page: number });
  return (
    <nav class="pager" aria-label="More pages">
      {page > 1 && (
        <a class="button" rel="prev" href={to(page - 1)}>
          Previous
        </a>
      )}
      <span class="muted">
        Page {grouped(page)}
        {pages !== undefined && ` of ${grouped(pages)}`}
      </span>
      {hasNext && (
        <a class="button" rel="next" href={to(page + 1)}>
          Next
        </a>
      )}
    </nav>
  );
}
