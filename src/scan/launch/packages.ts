import type { DocumentPath } from '../../analysis/documents/index.js';
import type { Ecosystem } from '../advisories/advisory.js';
import type { Word } from './word.js';

/** Code that a launch fetches. `url` is a repository, an archive or a script. */
export interface PackageUse {
  ecosystem: Ecosystem | 'conda' | 'jsr' | 'maven' | 'oci' | 'url';
  name: string;
  /** As written: a release, a range, a tag or a digest. */
  version?: string;
  /** The same code comes each time. */
  pinned: boolean;
  path: DocumentPath;
}

const EXACT = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;
const LOCAL = /^(?:[./~\\]|[A-Za-z]:[\\/]|file:|\$\{?\w|%\w+%)/;

export function fromUrl({ text, path }: Word): PackageUse {
  const revision =
    /[#@/]([a-f\d]{40}|(?<!\/)[a-f\d]{7,39}|v?\d+\.\d+\.\d+[\w.-]*)(?:$|[#&/])|-(\d+\.\d+\.\d+)[\w.-]*\.(?:tgz|gz|whl|zip)$/;
  const [, ref, archive] = revision.exec(text.replace(/\/\/[^/]*/, '')) ?? [];
  const version = ref ?? archive;
  return { ecosystem: 'url', name: text, version, pinned: version !== undefined, path };
}

/** `name@version`, as npm, JSR, Go and NuGet write it. Nothing for a path on this machine. */
export function atVersion(ecosystem: PackageUse['ecosystem'], spec: Word): PackageUse | undefined {
  if (LOCAL.test(spec.text)) return undefined;
  const text = spec.text.replace(/^(?:[^@:]+@)?npm:/, '');
  if (ecosystem === 'npm' && /^[^@]*:|^git@|^[^@/]+\//.test(text)) return fromUrl(spec);
  const at = text.indexOf('@', 1);
  const version = at < 0 ? undefined : text.slice(at + 1).replace(/^=/, '') || undefined;
  const pinned = EXACT.test(version ?? '') || (ecosystem === 'go' && /^[a-f\d]{7,40}$/.test(version ?? ''));
  return { ecosystem, name: at < 0 ? text : text.slice(0, at), version, pinned, path: spec.path };
}

/** A requirement of PEP 508, or uv's `name@version`. */
export function requirement(spec: Word): PackageUse | undefined {
  if (LOCAL.test(spec.text) || /^[\w./-]+\.(?:py|whl)$|@\s*file:/.test(spec.text)) return undefined;
  if (spec.text.includes('://')) return fromUrl(spec);
  const [, name, constraint = ''] = /^([\w.-]+)(?:\[[^\]]*\])?([^;]*)/.exec(spec.text) ?? [];
  if (!name) return undefined;
  const exact = /^(?:===?|@)\s*(v?\d[\w.+!-]*)$/.exec(constraint.trim())?.[1];
  const version = exact ?? (constraint.trim().replace(/^@/, '') || undefined);
  return { ecosystem: 'pypi', name, version, pinned: exact !== undefined, path: spec.path };
}

/** A gem as `name` or `name:requirement`, with the requirement of `--version` if that is given. */
export function gem({ text, path }: Word, given?: string): PackageUse {
  const [name = '', attached] = text.split(':');
  const wanted = attached ?? given;
  const exact = /^=?\s*(\d[\w.]*)$/.exec(wanted ?? '')?.[1];
  return { ecosystem: 'rubygems', name, version: exact ?? wanted, pinned: exact !== undefined, path };
}

/** A MatchSpec of conda, where `name=1.2` stands for every 1.2.x. */
export function matchSpec(spec: Word): PackageUse {
  if (spec.text.includes('://')) return fromUrl(spec);
  const [, name = '', constraint = ''] = /^(?:[\w/-]+::)?([\w.-]*)\s*(.*)/s.exec(spec.text) ?? [];
  const exact = /^(?:==\s*|=?(?=\d+\.\d+\.\d))(\d[\w.+!]*)(?:[= ]\S+)?$/.exec(constraint)?.[1];
  const version = exact ?? (constraint || undefined);
  return { ecosystem: 'conda', name, version, pinned: exact !== undefined, path: spec.path };
}

/** What JBang fetches: `group:artifact:version`, an address, or `alias@catalog`. Nothing for a local script. */
export function jbangReference(spec: Word): PackageUse | undefined {
  const [, name, version] = /^([\w.-]{2,}:[\w.-]+):([^:@]+)/.exec(spec.text) ?? [];
  if (name && version) {
    const pinned = !/^(?:RELEASE|LATEST)$|SNAPSHOT$|^[[(]|\+$|\$/.test(version);
    return { ecosystem: 'maven', name, version, pinned, path: spec.path };
  }
  return /^https?:|^[\w.-]+@/.test(spec.text) ? fromUrl(spec) : undefined;
}

/** `registry/name:tag@digest`. A tag counts as a pin if it names one release or commit. */
export function image({ text, path }: Word): PackageUse {
  const [reference = '', digest] = text.split('@');
  const [suffix = '', tag] = /:(\$\{[^{}]*\}|[\w.-]+)$/.exec(reference) ?? [];
  const pinned = digest !== undefined || /\d\.\d|\d{6}|[a-f\d]{7}/.test(tag ?? '');
  const name = reference.slice(0, reference.length - suffix.length);
  return { ecosystem: 'oci', name, version: tag ?? digest, pinned, path };
}
