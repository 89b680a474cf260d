package ksql_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
)

type User struct {
	ID    string  `json:"id" ksql:",key"`
	Name  string  `json:"name"`
	Email *string `json:"email"`
}

type userService struct {
	client *ksql.Client
	users  *ksql.Writer[User]
}

func (s userService) get(w http.ResponseWriter, r *http.Request) {
	user, found, err := ksql.First[User](r.Context(), s.client, ksql.From("CURRENT_USERS").Where(ksql.Col("ID").Eq(r.PathValue("id"))))
	switch {
	case err != nil:
		finish(w, err)
	case !found:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(user) // It fails only if the caller has gone.
	}
}

func (s userService) put(w http.ResponseWriter, r *http.Request) {
	var user User
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&user); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	user.ID = r.PathValue("id")
	finish(w, s.users.Insert(r.Context(), user))
}

func (s userService) remove(w http.ResponseWriter, r *http.Request) {
	finish(w, s.users.Delete(r.Context(), User{ID: r.PathValue("id")}))
}

func finish(w http.ResponseWriter, err error) {
	switch {
	case err == nil:
		w.WriteHeader(http.StatusNoContent)
	case errors.Is(err, ksql.ErrValue):
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		log.Print(err)
		http.Error(w, "the database has failed", http.StatusBadGateway)
	}
}

// This serves a table over HTTP. Writes go to USERS, and reads to a table that is derived from
// it, as only that one can be pulled. On ksqlDB a read can lag a moment behind a write.
func Example_httpTable() {
	server := ksqltest.NewServer()
	defer server.Close()
	ctx, client := context.Background(), server.Client()

	if err := ksql.Exec(ctx, client,
		ksql.CreateTable[User]("USERS").IfNotExists().Partitions(1),
		ksql.From("USERS").StartAt(ksql.Earliest).AsTable("CURRENT_USERS").IfNotExists(),
	); err != nil {
		log.Panic(err)
	}
	users, err := ksql.NewWriter[User](ctx, client, "USERS")
	if err != nil {
		log.Panic(err)
	}
	defer users.Close()

	service, mux := userService{client, users}, http.NewServeMux()
	mux.HandleFunc("GET /users/{id}", service.get)
	mux.HandleFunc("PUT /users/{id}", service.put)
	mux.HandleFunc("DELETE /users/{id}", service.remove)

	for _, method := range []string{"GET", "PUT", "GET", "DELETE", "GET"} {
		reply := httptest.NewRecorder()
		mux.ServeHTTP(reply, httptest.NewRequest(method, "/users/o'neil", strings.NewReader(`{"name": "Pat"}`)))
		fmt.Println(strings.TrimSpace(fmt.Sprintln(method, reply.Code, reply.Body)))
	}
	// Output:
	// GET 404 404 page not found
	// PUT 204
	// GET 200 {"id":"o'neil","name":"Pat","email":null}
	// DELETE 204
	// GET 404 404 page not found
}
