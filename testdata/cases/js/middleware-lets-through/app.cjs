"use strict";

const routes = new Map();
const app = { get: (path, ...handlers) => routes.set(path, handlers) };

function signedIn(req, res, next) {
  if (req.user) return next();
  res.sendStatus(401); // want:caught
}

function staff(req, res, next) {
  if (req.user === "ann") return next();
  res.sendStatus(403); // want:survived
}

function traced(req, res, next) {
  next();
}

app.get(
  "/report",
  traced, // want:none
  signedIn, // want:caught
  staff, // want:survived
  (req, res) => res.sendStatus(200),
);

/** Resolves to the status of the answer, and never if there is none. */
exports.request = (path, user) =>
  new Promise((sendStatus) => {
    const run = ([handler, ...rest]) => handler({ user }, { sendStatus }, () => run(rest));
    run(routes.get(path));
  });
