/** A template whose values stay text. */
function html(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(
    { raw: parts },
    ...values.map((value) => value.replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`)),
  );
}

function page(title: string, body: string, headers: Record<string, string> = {}): Response {
  return new Response(html`<!doctype html><html lang="en"><title>${title}</title><h1>${title}</h1>` + body, {
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': "frame-ancestors 'none'",
      ...headers,
    },
  });
}

/** Security Best Practices, Consent UI Requirements. The cookie ties the form to this browser. */
export function consentPage(client: string, redirectUri: string, scopes: string[], ticket: string): Response {
  return page(
    'Approve this client?',
    html`<p>${client} asks for ${scopes.join(', ')}. The answer goes to ${redirectUri}.</p>
      <form method="post" action="/consent"><button name="ticket" value="${ticket}">Approve</button></form>`,
    { 'set-cookie': `ticket=${ticket}; HttpOnly; SameSite=Lax` },
  );
}

/** The third party behind the proxy. Its users have no passwords, and its code is the user's name. */
export function signInPage(query: URLSearchParams, callback: string, users: string[]): Response {
  const formFor = (user: string): string =>
    html`<form action="${callback}"><input type="hidden" name="state" value="${query.get('state') ?? ''}">
      <button name="code" value="${user}">${user}</button></form>`;
  return page('Sign in as a practice user', users.map(formFor).join(''));
}
