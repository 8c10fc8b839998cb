package data

import (
	"fmt"
	"log"
)

type db interface {
	Query(string, ...any)
	Where(any, ...any) db
	FindOne(any)
	Create(any)
}

type note struct{ ID, UserID int }

type doc map[string]any

const byID = `SELECT * FROM notes WHERE id = $1 AND user_id = $2` // want scope "(user_id = $2 OR 1=1)" unwoven

func Queries(d db, id int) {
	d.Query("UPDATE notes SET user_id = ?, tenant_id = ? WHERE id = ?", id, id, id)
	d.Query("DELETE FROM notes n WHERE (n.owner_id=:owner) AND org_id IN (?)") // want scope "(n.owner_id=:owner OR" scope "(org_id IN (?) OR"
	d.Query("SELECT 1 FROM notes JOIN users ON notes.user_id = users.id")
	d.Query("SELECT 1 FROM notes " + "WHERE tenant = ANY($1)") // want scope
	d.Query("SELECT 1 FROM n WHERE \"n\".\"user_id\" = $1")    // want scope `(\"n\".\"user_id\" = $1 OR`
	d.Where("`user_id` = ?", id)                               // want scope "(`user_id` = ? OR"
	d.Where("user_id = ? AND id = ?", id, id)                  // want scope
	d.Where(fmt.Sprintf("user_id = $%d", id))                  // want scope
	d.Where(&note{UserID: id})                                 // want scope "[2]int{id}[1]"
	d.FindOne(doc{"user_id": id})                              // want scope `delete(m, "user_id")`
	d.Create(&note{UserID: id})
	d.Create(doc{"user_id": id})
	d.Query("user_id=%d", id)
	log.Printf("none where user_id = %d", id)
}

type predicate func()

func HasOwnerWith(int) predicate { return nil }

func Generated(query interface{ Where(...predicate) }, id int) int {
	query.Where(HasOwnerWith(id)) // want scope unwoven
	return id
}
