import { source, useApp } from "../reviewing.js";

export const install = useApp();
export const faulty = { "a.c": source("!count > 5") };
export const settings = (yaml: string) => ({ ".github/iffy.yml": yaml });
