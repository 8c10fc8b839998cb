import { Type } from "@sinclair/typebox";
import { Allow, IsEmail, IsOptional, ValidateIf, ValidatorConstraint } from "class-validator";
import { body, validationResult } from "express-validator";
import Joi from "joi";
import * as yup from "yup";
import { z } from "zod";

const text = z.string().trim().optional();
const Role = z.enum(["a", "b"]);
use(Role.options, Math.max(1, 2), text.safeParse(a).data.startsWith("a"), validationResult(a).isEmpty());
text.min(a); // want refusal.constraint
text.max(a); // want refusal.constraint
text.length(a); // want refusal.constraint
text.email(a); // want refusal.constraint
text.url(a); // want refusal.constraint
text.uuid(a); // want refusal.constraint
text.positive(a); // want refusal.constraint
text.negative(a); // want refusal.constraint
text.int(a); // want refusal.constraint
text.gt(a); // want refusal.constraint
text.gte(a); // want refusal.constraint
text.lt(a); // want refusal.constraint
text.lte(a); // want refusal.constraint
text.nonnegative(a); // want refusal.constraint
text.nonempty(a); // want refusal.constraint
text.multipleOf(a); // want refusal.constraint
text.regex(a); // want refusal.constraint
text.startsWith(a); // want refusal.constraint
text.endsWith(a); // want refusal.constraint
text.datetime(a); // want refusal.constraint
text.strict(a); // want refusal.constraint
text.refine(a); // want refusal.constraint
text.superRefine(a); // want refusal.constraint
z.email(a); // want refusal.constraint
z.url(a); // want refusal.constraint
z.uuid(a); // want refusal.constraint
z.ipv4(a); // want refusal.constraint
z.iso.datetime(a); // want refusal.constraint
z.iso.date(a); // want refusal.constraint
z.enum(a); // want refusal.constraint
z.nativeEnum(a); // want refusal.constraint
z.int(a); // want refusal.constraint
z.strictObject(a); // want refusal.constraint
z.date();
Joi.any().required(a); // want refusal.constraint
Joi.any().valid(a); // want refusal.constraint
Joi.any().invalid(a); // want refusal.constraint
Joi.any().pattern(a); // want refusal.constraint
Joi.any().alphanum(a); // want refusal.constraint
Joi.any().integer(a); // want refusal.constraint
Joi.any().uri(a); // want refusal.constraint
Joi.any().guid(a); // want refusal.constraint
Joi.any().greater(a); // want refusal.constraint
Joi.any().less(a); // want refusal.constraint
Joi.any().forbidden(a); // want refusal.constraint
Joi.any().unique(a); // want refusal.constraint
yup.mixed().matches(a); // want refusal.constraint
yup.mixed().oneOf(a); // want refusal.constraint
yup.mixed().notOneOf(a); // want refusal.constraint
yup.mixed().moreThan(a); // want refusal.constraint
yup.mixed().lessThan(a); // want refusal.constraint
yup.mixed().noUnknown(a); // want refusal.constraint
yup.mixed().test(a); // want refusal.constraint
body("a").isEmail(a).withMessage("no"); // want refusal.constraint
body("a").not().isEmpty(a).withMessage("no"); // want refusal.constraint
body("a").notEmpty(a).withMessage("no"); // want refusal.constraint
body("a").exists(a).withMessage("no"); // want refusal.constraint
body("a").equals(a).withMessage("no"); // want refusal.constraint
body("a").custom(a).withMessage("no"); // want refusal.constraint

@ValidatorConstraint()
export class Form {
  @Allow()
  @IsOptional()
  @ValidateIf(a)
  @IsEmail() // want refusal.constraint
  email?: string;
}

app.post("/", {
  schema: {
    body: {
      type: "object",
      required: ["a"], // want refusal.constraint
      additionalProperties: false, // want refusal.constraint
      minLength: a, // want refusal.constraint
      maxLength: a, // want refusal.constraint
      pattern: a, // want refusal.constraint
      format: a, // want refusal.constraint
      enum: a, // want refusal.constraint
      minimum: a, // want refusal.constraint
      maximum: a, // want refusal.constraint
      exclusiveMinimum: a, // want refusal.constraint
      exclusiveMaximum: a, // want refusal.constraint
      minItems: a, // want refusal.constraint
      maxItems: a, // want refusal.constraint
      uniqueItems: a, // want refusal.constraint
    },
    response: { 200: { type: "string", maxLength: 9 } },
  },
});
Type.String({ maxLength: 9 }); // want refusal.constraint
const option = { type: "string", format: "wide" };

new Schema({
  a: {
    type: String,
    default: "",
    required: a, // want refusal.constraint
    min: a, // want refusal.constraint
    max: a, // want refusal.constraint
    minlength: a, // want refusal.constraint
    maxlength: a, // want refusal.constraint
    minLength: a, // want refusal.constraint
    maxLength: a, // want refusal.constraint
    enum: a, // want refusal.constraint
    match: a, // want refusal.constraint
    validate: a, // want refusal.constraint
  },
});
class Cat {
  @Prop({ required: true }) // want refusal.constraint
  name: string;
}
sequelize.define("a", { b: { type: STRING, validate: { isEmail: true } } }); // want refusal.constraint

express.json({ limit: "1kb" }); // want refusal.constraint
express.urlencoded({ limit: "1kb" }); // want refusal.constraint
express.raw({ limit: "1kb" }); // want refusal.constraint
express.text({ limit: "1kb" }); // want refusal.constraint
multer({ limits: { fileSize: 9 } }); // want refusal.constraint
bodyLimit({ maxSize: 9 }); // want refusal.constraint
make({ bodyLimit: 9 }); // want refusal.constraint
make({ jsonLimit: 9 }); // want refusal.constraint
make({ formLimit: 9 }); // want refusal.constraint
make({ maxPayload: 9 }); // want refusal.constraint
make({ limit: 9, maxPayload: options.maxPayload });

let batch = Joi.object().keys({});
batch = batch.and("a", "b"); // want refusal.constraint
batch = batch.nand("a", "b"); // want refusal.constraint
batch = batch.or("a", "b"); // want refusal.constraint
batch = batch.xor("a", "b"); // want refusal.constraint
batch = batch.oxor("a", "b"); // want refusal.constraint
batch = batch.with("a", "b"); // want refusal.constraint
batch = batch.without("a", "b"); // want refusal.constraint
text.or(text).and(text);
list.with(0, a);

text.cuid(); // want refusal.constraint
text.ulid(); // want refusal.constraint
Joi.any().custom(a); // want refusal.constraint
Joi.string().min(3).message("short"); // want refusal.constraint
Joi.object().pattern(/a/, Joi.string());
Joi.any().when("a", { is: Joi.number().min(1) });
yup.string().isValid(a);
body("a").if(body("b").exists());
z.discriminatedUnion("kind", [z.object({ kind: z.enum(a) })]);
use(checkSchema({ a: { isEmail: true, errorMessage: "no" } })); // want refusal.constraint
use(tokens.verify(a, b, { audience: a, issuer: b })); // want refusal.constraint refusal.constraint
app.post("/", { schema: { body: { type: "object", properties: { a: { type: "string" } } } } }, handle); // want refusal.constraint
app.post("/", { schema: { body: { required: ["a"], properties: {} } } }, handle); // want refusal.constraint
app.post("/", { schema: { body: { not: { type: "string", maxLength: 1 } } } }, handle);
