// Medplum's FHIR router as a server on loopback, with OAuth2, SMART Backend Services and faults to order.
// Usage: node server.js [KEY_AND_CERTIFICATE.pem]. It prints its port, and ends when its stdin closes.
import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import * as core from '@medplum/core';
import { readJson } from '@medplum/definitions';
import { FhirRouter, MemoryRepository } from '@medplum/fhir-router';

core.indexStructureDefinitionBundle(readJson('fhir/r4/profiles-types.json'));
core.indexStructureDefinitionBundle(readJson('fhir/r4/profiles-resources.json'));
core.indexSearchParameterBundle(readJson('fhir/r4/search-parameters.json'));

class Repository extends MemoryRepository {
  stored = [];
  // An index by identifier. Without it each conditional create reads every resource.
  byValue = new Map();

  async search(request) {
    const value = request.filters[0].value.split('|').at(-1);
    return (this.byValue.get(value) ?? new MemoryRepository()).search(request);
  }

  async createResource(resource) {
    core.validateResource(resource);
    const { value } = resource.identifier[0];
    if (state.refusals[value]) throw new core.OperationOutcomeError(core.badRequest(state.refusals[value]));
    if (!this.byValue.has(value)) this.byValue.set(value, new MemoryRepository());
    const created = await this.byValue.get(value).createResource(resource);
    this.stored.push(created);
    return created;
  }
}

const router = new FhirRouter();
let state;

function reset() {
  state = {
    repository: new Repository(),
    transactions: true, // false: a transaction is run as a batch, as on a Medplum without that feature
    bundles: true, // false: it takes none, and says so
    conditionalCreate: true, // as stated; null leaves it out
    terse: false, // a conditional create that finds a match says nothing of it
    discards: false, // it acknowledges a Bundle unread, since a year's would take an hour and fill the memory
    receivedBytes: 0,
    replies: {}, // by path, in place of the real ones
    faults: [], // for each coming POST: null, a word known to `interact`, or {status, headers, body}
    refusals: {}, // the reason, by identifier
    crashOn: null, // text that makes a request fail with 500
    client: null, // [id, secret]
    keys: null, // a JWK Set, in place of the secret
    assertions: [], // those accepted
    clockAheadS: 0,
    token: null,
    requests: [],
  };
}

function signIn(request, body) {
  const basic = Buffer.from(request.headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString();
  const [id, secret] = basic.split(':').map((part) => decodeURIComponent(part.replaceAll('+', ' ')));
  const grant = new URLSearchParams(body).get('grant_type');
  if (grant !== 'client_credentials' || id !== state.client[0] || secret !== state.client[1]) {
    return { status: 401, body: { error: 'invalid_client' } };
  }
  return grantToken();
}

// The checks that SMART's client-confidential-asymmetric profile asks of a server.
async function signInByKey(request, body) {
  const jose = await import('jose');
  const form = Object.fromEntries(new URLSearchParams(body));
  try {
    const { payload, protectedHeader } = await jose.jwtVerify(
      form.client_assertion,
      jose.createLocalJWKSet(state.keys),
      {
        algorithms: ['RS384', 'ES384'],
        typ: 'JWT',
        issuer: state.client[0],
        subject: state.client[0],
        audience: `${origin}/token`,
        requiredClaims: ['exp', 'jti'],
        currentDate: now(),
      },
    );
    assert(protectedHeader.kid, 'no kid');
    assert(Number.isInteger(payload.exp) && payload.exp <= now() / 1000 + 300, 'exp is too far ahead');
    assert(!state.assertions.includes(payload.jti), 'jti was used before');
    assert.equal(form.grant_type, 'client_credentials');
    assert.equal(form.client_assertion_type, 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer');
    assert(!request.headers.authorization, 'two ways to sign in');
    state.assertions.push(payload.jti);
  } catch (error) {
    return { status: 400, body: { error: 'invalid_client', error_description: error.message } };
  }
  return form.scope?.startsWith('system/') ? grantToken() : { status: 400, body: { error: 'invalid_scope' } };
}

function grantToken() {
  state.token = randomUUID();
  return { body: { access_token: state.token, token_type: 'Bearer', expires_in: 300 } };
}

function now() {
  return new Date(Date.now() + 1000 * state.clockAheadS);
}

function capabilities() {
  const conditionalCreate = state.conditionalCreate ?? undefined;
  const resource = ['Patient', 'Device', 'Observation'].map((type) => ({ type, conditionalCreate }));
  const interaction = state.bundles ? [{ code: 'transaction' }] : undefined;
  return { body: { resourceType: 'CapabilityStatement', rest: [{ mode: 'server', resource, interaction }] } };
}

async function interact(request, body) {
  const { method, headers } = request;
  const url = request.url.replace(/^\/fhir\/?/, '/');
  if (url === '/' && !state.bundles) return { status: 400, body: core.badRequest('No Bundles here') };
  const fault = method === 'POST' ? state.faults.shift() : null;
  if (fault === 'drop') return void request.socket.resetAndDestroy();
  if (fault?.status) return fault;
  if (fault === 'expire') state.token = randomUUID();
  if ((state.token || state.client) && request.headers.authorization !== `Bearer ${state.token}`) {
    return { status: 401, body: core.unauthorized };
  }
  if (state.crashOn && body.includes(state.crashOn)) return { status: 500 };
  const config = { transactions: state.transactions };
  const call = {
    method,
    url,
    pathname: '',
    params: {},
    query: {},
    headers,
    body: JSON.parse(body || '{}'),
    config,
  };
  const [outcome, result] = await router.handleRequest(call, state.repository);
  if (fault === 'lose') return void request.socket.destroy();
  if (fault === 'hang' || fault === 'signal') console.log('stored');
  if (fault === 'hang') return undefined;
  const status = core.getStatus(outcome);
  if (state.terse && status === 200 && headers['if-none-exist']) return { status };
  return { status, body: result ?? outcome };
}

function acknowledgeAll(bundle) {
  const entry = bundle.match(/"ifNoneExist"/g).map(() => ({ response: { status: '201' } }));
  return { body: { type: 'transaction-response', entry } };
}

async function answer(request, body) {
  if (request.url === '/reset') return reset() ?? {};
  if (request.url === '/set') return Object.assign(state, JSON.parse(body)) && {};
  if (request.url === '/stored') return { body: state.repository.stored };
  if (request.url === '/requests') return { body: state.requests };
  if (request.url === '/received') return { body: state.receivedBytes };
  state.receivedBytes += Buffer.byteLength(body);
  if (state.discards && request.url === '/fhir') return acknowledgeAll(body);
  state.requests.push({ path: request.url, authorization: request.headers.authorization, body });
  if (request.url in state.replies) return state.replies[request.url];
  if (request.url === '/token') return (state.keys ? signInByKey : signIn)(request, body);
  if (request.url === '/fhir/.well-known/smart-configuration')
    return { body: { token_endpoint: `${origin}/token` } };
  if (request.url === '/fhir/metadata') return capabilities();
  return request.url.startsWith('/fhir') ? interact(request, body) : { status: 404 };
}

// One request at a time, as a database's serializable transactions would have it.
let queue = Promise.resolve();

async function serve(request, response) {
  const body = await text(request).catch(() => null);
  if (body === null) return; // the client was killed as it sent
  const reply = await (queue = queue.then(() => answer(request, body)));
  const headers = { Date: now().toUTCString(), ...reply?.headers };
  if (reply) response.writeHead(reply.status ?? 200, headers).end(JSON.stringify(reply.body ?? {}));
}

reset();
const pem = process.argv[2] && readFileSync(process.argv[2]);
const server = pem ? https.createServer({ key: pem, cert: pem }, serve) : http.createServer(serve);
let origin;
server.listen(0, '127.0.0.1', () => {
  origin = `${pem ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  console.log(server.address().port);
});
process.stdin.on('end', () => process.exit()).resume();
