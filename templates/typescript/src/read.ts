/** The checks that generated readers are made of. Each throws a TypeError that names the place. */
import { isObject, type JsonObject } from "./json.js";

export type Reader<T> = (value: unknown, place: string) => T;

function mismatch(value: unknown, place: string, wanted: string): TypeError {
  return new TypeError(value === undefined ? `${place} is missing` : `${place} is not ${wanted}`);
}

export function string(value: unknown, place: string): string {
  if (typeof value !== "string") throw mismatch(value, place, "a string");
  return value;
}

export function boolean(value: unknown, place: string): void {
  if (typeof value !== "boolean") throw mismatch(value, place, "a boolean");
}

export function number(value: unknown, place: string): void {
  if (typeof value !== "number" && typeof value !== "bigint") throw mismatch(value, place, "a number");
}

export function integer(value: unknown, place: string): void {
  if (!Number.isInteger(value) && typeof value !== "bigint") throw mismatch(value, place, "an integer");
}

export function json(value: unknown, place: string): void {
  if (value === undefined) throw mismatch(value, place, "JSON");
}

export function object(value: unknown, place: string): JsonObject {
  if (!isObject(value)) throw mismatch(value, place, "an object");
  return value;
}

export function array(value: unknown, place: string, readItem: Reader<unknown>): void {
  if (!Array.isArray(value)) throw mismatch(value, place, "a list");
  for (const item of value) readItem(item, place);
}

export function map(value: unknown, place: string, readItem: Reader<unknown>): void {
  for (const item of Object.values(object(value, place))) readItem(item, place);
}

export function oneOrMany(value: unknown, place: string, readItem: Reader<unknown>): void {
  array(Array.isArray(value) ? value : [value], place, readItem);
}

export function isSet(value: unknown): boolean {
  return value !== undefined && value !== null;
}

export function at(value: unknown, path: readonly string[]): unknown {
  return path.reduce((owner, key) => (isObject(owner) ? owner[key] : undefined), value);
}
