// A link to hand to a friend.

import { say } from "./catalogue.js";
import { button } from "./controls.js";
import { el } from "./dom.js";
import { toast } from "./notices.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/**
 * The link, the ways to send it, and a warning if no other device could open it.
 * @param {string} link
 */
export function linkControls(link) {
  /** @type {HTMLInputElement} */
  const field = el("input", {
    type: "text",
    readonly: true,
    value: link,
    "aria-label": say("page.link"),
    onfocus: () => field.select(),
  });
  async function copy() {
    field.select();
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      // Plain HTTP on a local network has no navigator.clipboard.
      if (!document.execCommand("copy")) return;
    }
    toast(say("page.copied"));
  }
  const share = () => navigator.share({ title: say("start.title"), url: link }).catch(() => {});
  return [
    field,
    el(
      "div",
      { class: "row" },
      button(say("invite.copy"), copy, { class: "primary" }),
      "share" in navigator && button(say("page.share"), share, { icon: "share" }),
    ),
    LOOPBACK.test(new URL(link).hostname) && el("p", { class: "warning" }, say("page.loopback")),
  ];
}
