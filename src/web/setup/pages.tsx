/** The set-up pages: the questions, and what is about to be sent to GitHub. */

import type { ComponentChildren, VNode } from "preact";
import { readManifest } from "../../github/manifest.js";
import { HiddenFields, Notice } from "../pages/document.js";
import type { Fields } from "../pages/reply.js";
import type { Choices } from "./choices.js";
import { isUnencrypted, type Obstacle } from "./reachability.js";

export function Questions({ values, errors = {} }: { values: Fields; errors?: Fields }): VNode {
  function Question({ name, label, children }: { name: keyof Choices; label: string; children: string }): VNode {
    return (
      <div class="field">
        <label for={name}>{label}</label>
        <input
          id={name}
          name={name}
          value={values[name]}
          aria-describedby={`${name}-hint`}
          aria-invalid={errors[name] !== undefined}
          autocapitalize="off"
          spellcheck={false}
        />
        <small id={`${name}-hint`} class={errors[name] ? "bad" : "muted"}>
          {errors[name] ?? children}
        </small>
      </div>
    );
  }
  return (
    <Notice title="Set up iffy">
      <Steps current={0} />
      <p>iffy runs as a private GitHub App of your own. Its keys stay on this server.</p>
      <form method="post" action="/setup">
        <HiddenFields fields={{ token: values.token }} />
        <Question name="organisation" label="Organisation">
          The one whose repositories iffy will review. Leave it empty for your personal account.
        </Question>
        <Question name="publicUrl" label="Public address of this server">
          GitHub sends webhooks there, and people open the dashboard there.
        </Question>
        <Question name="github" label="GitHub">
          Change it for Enterprise Server.
        </Question>
        <button class="primary">Continue</button>
      </form>
    </Notice>
  );
}

interface ConfirmationProps {
  choices: Choices;
  obstacle: Obstacle | undefined;
  /** The one that this server listens on. */
  port: number | undefined;
  backUrl: string;
  registrationUrl: string;
  manifest(this: void, hasWebhook: boolean): object;
}

export function Confirmation({
  choices,
  obstacle,
  port,
  backUrl,
  registrationUrl,
  manifest,
}: ConfirmationProps): VNode {
  const { organisation, github, publicUrl } = choices;
  const permissions = Object.entries(readManifest().default_permissions);
  const granted = (level: string): string =>
    permissions.flatMap(([name, each]) => (each === level ? name.replace("_", " ") : [])).join(", ");
  const Register = ({ hasWebhook, children }: { hasWebhook: boolean; children: ComponentChildren }): VNode => (
    <form method="post" action={registrationUrl}>
      <HiddenFields fields={{ manifest: JSON.stringify(manifest(hasWebhook)) }} />
      <button class={obstacle ? undefined : "primary"}>{children}</button>
    </form>
  );
  return (
    <Notice title="Register the App">
      <Steps current={1} />
      <dl class="facts">
        <dt>Owner</dt>
        <dd>
          {organisation ?? "Your personal account"} on {new URL(github).host}
        </dd>
        <dt>Address</dt>
        <dd>{publicUrl}</dd>
        <dt>Reads</dt>
        <dd>{granted("read")}</dd>
        <dt>Writes</dt>
        <dd>{granted("write")}</dd>
      </dl>
      {obstacle && <Unreachable {...obstacle} port={port} />}
      {!obstacle?.isCertain && isUnencrypted(publicUrl) && (
        <p class="callout warning" role="alert">
          <strong>This address is not encrypted.</strong> Anyone on the way can read webhooks and the dashboard, with
          your code in them. Put iffy behind HTTPS.
        </p>
      )}
      <div class="actions">
        {!obstacle?.isCertain && <Register hasWebhook>{obstacle ? "Register anyway" : "Register on GitHub"}</Register>}
        {obstacle && <Register hasWebhook={false}>Register without webhooks</Register>}
        <a href={backUrl}>Change the answers</a>
      </div>
    </Notice>
  );
}

function Unreachable({ reason, isCertain, port }: Obstacle & Pick<ConfirmationProps, "port">): VNode {
  return (
    <div class="callout warning" role="alert">
      <p>
        <strong>This address {isCertain ? "cannot" : "does not seem to"} receive webhooks.</strong> {reason}
      </p>
      <p>Enter a public address instead. On a laptop, a tunnel gives you one:</p>
      <p>
        <code>cloudflared tunnel --url http://localhost:{port}</code>
      </p>
      <p>Or go on without webhooks. iffy then asks GitHub for news at intervals, so reviews come minutes later.</p>
    </div>
  );
}

function Steps({ current }: { current: number }): VNode {
  return (
    <ol class="steps" aria-label="Steps">
      {["Choose", "Register", "Install"].map((step, index) => (
        <li aria-current={index === current ? "step" : undefined}>{step}</li>
      ))}
    </ol>
  );
}

export function NotSetUp(): VNode {
  return (
    <Notice title="iffy is not set up yet">
      <p>
        Open the one-time link that the server printed when it started. Each start prints a new link and ends the one
        before.
      </p>
    </Notice>
  );
}
