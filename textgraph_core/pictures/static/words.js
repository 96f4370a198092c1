// Our own words, in the reader's language. The scene brings them: see ../../translation.

let messages = {};

export function readMessages(scene) {
  messages = scene.messages;
}

export function tr(template, values = {}) {
  return (messages[template] ?? template).replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));
}
