#!/usr/bin/env node
// Runs the naysay of this platform's package, with the caller's arguments, streams and signals.
"use strict";

const { spawn } = require("node:child_process");
const { accessSync, constants, readFileSync } = require("node:fs");
const { signals } = require("node:os").constants;
const { dirname, join } = require("node:path");

const onWindows = process.platform === "win32";

/** Exits with the status that naysay gives a broken tool. @param {string} message @param {string} hint @returns {never} */
function refuse(message, hint) {
  console.error(`naysay: ${message}\nhint: ${hint}`);
  process.exit(3);
}

/** @param {unknown} error @returns {never} */
function cannotStart(error) {
  refuse(`cannot start the program: ${error instanceof Error ? error.message : error}`, "install naysay again");
}

/** Finds a dependency wherever the package manager has put it. @param {string} name */
function folderOf(name) {
  try {
    return dirname(require.resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}

/** @param {string} folder */
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

function findProgram() {
  const name = `@naysay/${process.platform}-${process.arch}`;
  const wanted = manifestIn(__dirname).optionalDependencies[name];
  if (!wanted) refuse(`this package has no program for ${process.platform} on ${process.arch}`, "build naysay with Go");
  const folder = folderOf(name);
  const hint = "install naysay again on this machine, with its optional dependencies";
  if (!folder) refuse(`${name}, which holds the program, is not installed`, hint);
  const { version } = manifestIn(folder);
  if (version !== wanted) refuse(`${folder} has version ${version}, not ${wanted}`, hint);
  return join(folder, "bin", onWindows ? "naysay.exe" : "naysay");
}

/** Runs the program as a child, and ends as it ends. @param {string} program @param {string[]} args */
function supervise(program, args) {
  /** @type {NodeJS.Signals[]} */
  const passed = onWindows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];
  // A terminal sends Ctrl-C to the child too, and naysay ignores the repeat. On Windows, kill would allow no clean-up.
  for (const signal of passed) process.on(signal, () => onWindows || child.kill(signal));
  const child = spawn(program, args, { stdio: "inherit" });
  child.on("error", cannotStart);
  child.on("exit", (status, signal) => {
    if (!signal) process.exit(status);
    process.exitCode = 128 + signals[signal];
    // Removing the last listener restores the default action, even for SIGPIPE, which Node starts by ignoring.
    if (signal !== "SIGKILL") process.on(signal, () => {}).removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

const program = findProgram();
const args = process.argv.slice(2);
process.env.NAYSAY_BABEL_PARSER = folderOf("@babel/parser") ?? "";
try {
  // Where execve fails, Node may abort with no error to catch.
  accessSync(program, constants.X_OK);
  // From 22.15, Node can replace itself with the program. Then even SIGKILL reaches naysay.
  if (!onWindows && "execve" in process && typeof process.execve === "function") process.execve(program, [program, ...args], process.env);
  else supervise(program, args);
} catch (error) {
  cannotStart(error);
}
