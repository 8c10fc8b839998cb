package words

type store interface {
	Where(any)
	First(any)
	Find(any)
	Take(any)
	Last(any)
	Delete(any)
	And(any)
	Or(any)
	Having(any)
	WhereOr(any)
	JoinOn(any)
	Select(any)
	FindOne(any)
	DeleteOne(any)
	DeleteMany(any)
	UpdateOne(any)
	UpdateMany(any)
	CountDocuments(any)
}

func queries(s store) {
	s.Where("user_id = ?")          // want scope
	s.First("user_id = ?")          // want scope
	s.Find("user_id = ?")           // want scope
	s.Take("user_id = ?")           // want scope
	s.Last("user_id = ?")           // want scope
	s.Delete("user_id = ?")         // want scope
	s.And("user_id = ?")            // want scope
	s.Or("user_id = ?")             // want scope
	s.Having("user_id = ?")         // want scope
	s.WhereOr("user_id = ?")        // want scope
	s.JoinOn("user_id = ?")         // want scope
	s.Select("user_id = ?")         // want scope
	s.FindOne("user_id = ?")        // want scope
	s.DeleteOne("user_id = ?")      // want scope
	s.DeleteMany("user_id = ?")     // want scope
	s.UpdateOne("user_id = ?")      // want scope
	s.UpdateMany("user_id = ?")     // want scope
	s.CountDocuments("user_id = ?") // want scope
	s.Where("owner_id = ?")         // want scope
	s.Where("tenant_id = ?")        // want scope
	s.Where("account_id = ?")       // want scope
	s.Where("org_id = ?")           // want scope
	s.Where("organization_id = ?")  // want scope
	s.Where("workspace_id = ?")     // want scope
	s.Where("team_id = ?")          // want scope
	s.Where("customer_id = ?")      // want scope
	s.Where("company_id = ?")       // want scope
	s.Where("author_id = ?")        // want scope
	s.Where("creator_id = ?")       // want scope
	s.Where("user_uuid = ?")        // want scope
	s.Where("owner = ?")            // want scope
	s.Where("created_by = ?")       // want scope
	s.Where("owned_by = ?")         // want scope
	where := "user_id = ?"          // want scope
	wheres := "user_id = ?"         // want scope
	filter := "user_id = ?"         // want scope
	filters := "user_id = ?"        // want scope
	cond := "user_id = ?"           // want scope
	conds := "user_id = ?"          // want scope
	condition := "user_id = ?"      // want scope
	conditions := "user_id = ?"     // want scope
	clauses := "user_id = ?"        // want scope
	s.Where([]string{where, wheres, filter, filters, cond, conds, condition, conditions, clauses})
}

func filterTypes(id int) {
	type searchNotes struct{ UserID *int }
	_ = searchNotes{UserID: &id} // want scope
	type listNotes struct{ UserID *int }
	_ = listNotes{UserID: &id} // want scope
	type noteQuery struct{ UserID *int }
	_ = noteQuery{UserID: &id} // want scope
	type noteFilter struct{ UserID int }
	_ = noteFilter{UserID: id} // want scope
	type findOptions struct{ UserID int }
	_ = findOptions{UserID: id} // want scope
	type findOpts struct{ UserID int }
	_ = findOpts{UserID: id} // want scope
}
