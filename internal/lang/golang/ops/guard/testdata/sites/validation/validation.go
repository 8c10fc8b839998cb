// Package validation has the shape of ozzo-validation.
package validation

func Field(value any, rules ...int) {}
