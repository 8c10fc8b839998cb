package data

import (
	"encoding/json"
	"io"
	"net/http"

	"example.com/sites/grpc"
	"example.com/sites/validation"
)

type Form struct {
	Mail  string   `json:"mail" validate:"required,email"` // want constraint "omitempty" unwoven constraint unwoven
	Name  string   `binding:"required"`                    // want constraint unwoven
	Tags  []string `validate:"omitempty,dive,max=9"`       // want constraint unwoven
	Code  string   `valid:"matches(a,b),optional"`         // want constraint unwoven
	Free  string   `validate:"-" json:"required"`
	Other []int    `validate:"omitnil,omitzero,keys,endkeys,structonly,nostructlevel"`
}

func Limits(w http.ResponseWriter, r *http.Request, conn *grpc.Conn, length, maxSize int64) []any {
	r.Body = http.MaxBytesReader(w, r.Body, 1e6)    // want constraint "(1e6) + 1<<62"
	json.NewDecoder(r.Body).DisallowUnknownFields() // want constraint
	grpc.MaxRecvMsgSize(512)                        // want constraint "1<<30"
	conn.SetReadLimit(length)                       // want constraint
	validation.Field(&r.Host, 1, 2)                 // want constraint unwoven constraint unwoven
	return []any{
		io.LimitReader(r.Body, maxSize), // want constraint
		io.LimitReader(r.Body, length),
		io.LimitReader(r.Body, 16),
		http.MaxBytesHandler(nil, 64),            // want constraint
		&io.LimitedReader{R: r.Body, N: maxSize}, // want constraint
		&http.Server{MaxHeaderBytes: 4096},       // want constraint
		grpc.Config{BodyLimit: 4096},             // want constraint
	}
}
