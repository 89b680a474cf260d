package sandbox

import (
	"go.starlark.net/syntax"
)

// The names that rewritten code uses. No source can spell them.
const (
	calleeName = "$callee" // f(x) becomes $callee(f)(x)
	wholeName  = "$whole"  // pays for a value with all that is in it
	copyName   = "$copy"   // pays for a slice
	holderName = "$holder" // of the element that a[i] += x changes
	indexName  = "$index"
)

// operatorName is that of the function which stands for an operator: a + b becomes $+(a, b).
func operatorName(op syntax.Token) string { return "$" + op.String() }

func meterAll(stmts []syntax.Stmt) (metered []syntax.Stmt) {
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *syntax.AssignStmt:
			if s.Op != syntax.EQ {
				metered = append(metered, meterUpdate(s)...)
				continue
			}
			meter(&s.LHS, &s.RHS)
		case *syntax.DefStmt:
			meterEach(s.Params)
			s.Body = meterAll(s.Body)
		case *syntax.ExprStmt:
			meter(&s.X)
		case *syntax.ForStmt:
			meter(&s.Vars, &s.X)
			s.Body = meterAll(s.Body)
		case *syntax.WhileStmt:
			meter(&s.Cond)
			s.Body = meterAll(s.Body)
		case *syntax.IfStmt:
			meter(&s.Cond)
			s.True, s.False = meterAll(s.True), meterAll(s.False)
		case *syntax.ReturnStmt:
			meter(&s.Result)
		}
		metered = append(metered, stmt)
	}
	return metered
}

// meterUpdate turns x += y into x = $+=(x, y). In a[i] += y, a and i are still computed only once.
func meterUpdate(s *syntax.AssignStmt) []syntax.Stmt {
	assign := func(to, value syntax.Expr) syntax.Stmt {
		return &syntax.AssignStmt{OpPos: s.OpPos, Op: syntax.EQ, LHS: to, RHS: value}
	}
	update := func(target func() syntax.Expr) syntax.Stmt {
		return assign(target(), callTo(operatorName(s.Op), s.OpPos, target(), metered(s.RHS)))
	}
	switch target := s.LHS.(type) {
	case *syntax.ParenExpr:
		s.LHS = target.X
		return meterUpdate(s)
	case *syntax.Ident:
		return []syntax.Stmt{update(func() syntax.Expr { return name(target.Name, target.NamePos) })}
	case *syntax.IndexExpr:
		at := target.Lbrack
		return []syntax.Stmt{
			assign(name(holderName, at), metered(target.X)),
			assign(name(indexName, at), meteredKey(target.Y, at)),
			update(func() syntax.Expr {
				return &syntax.IndexExpr{X: name(holderName, at), Lbrack: at, Y: name(indexName, at), Rbrack: at}
			}),
		}
	default: // Nothing else can be assigned to, as the interpreter will say.
		meter(&s.LHS, &s.RHS)
		return []syntax.Stmt{s}
	}
}

func meter(exprs ...*syntax.Expr) {
	for _, e := range exprs {
		*e = metered(*e)
	}
}

func meterEach(exprs []syntax.Expr) {
	for i := range exprs {
		meter(&exprs[i])
	}
}

func metered(expr syntax.Expr) syntax.Expr {
	switch e := expr.(type) {
	case *syntax.BinaryExpr:
		meter(&e.X, &e.Y)
		if e.Op != syntax.AND && e.Op != syntax.OR && e.Op != syntax.EQ { // The last names an argument.
			return callTo(operatorName(e.Op), e.OpPos, e.X, e.Y)
		}
	case *syntax.CallExpr:
		meterEach(e.Args)
		for _, arg := range e.Args {
			if spread, ok := arg.(*syntax.UnaryExpr); ok && (spread.Op == syntax.STAR || spread.Op == syntax.STARSTAR) {
				spread.X = callTo(wholeName, spread.OpPos, spread.X)
			}
		}
		e.Fn = callTo(calleeName, e.Lparen, metered(e.Fn))
	case *syntax.SliceExpr:
		meter(&e.X, &e.Lo, &e.Hi, &e.Step)
		return callTo(copyName, e.Lbrack, e)
	case *syntax.IndexExpr:
		e.X, e.Y = metered(e.X), meteredKey(e.Y, e.Lbrack)
	case *syntax.DictEntry:
		e.Key, e.Value = meteredKey(e.Key, e.Colon), metered(e.Value)
	case *syntax.Comprehension:
		meterComprehension(e)
	case *syntax.CondExpr:
		meter(&e.Cond, &e.True, &e.False)
	case *syntax.LambdaExpr:
		meterEach(e.Params)
		meter(&e.Body)
	case *syntax.DictExpr:
		meterEach(e.List)
	case *syntax.ListExpr:
		meterEach(e.List)
	case *syntax.TupleExpr:
		meterEach(e.List)
	case *syntax.DotExpr:
		meter(&e.X)
	case *syntax.ParenExpr:
		meter(&e.X)
	case *syntax.UnaryExpr:
		meter(&e.X)
	}
	return expr
}

// meteredKey pays for hashing a key.
func meteredKey(key syntax.Expr, at syntax.Position) syntax.Expr {
	if _, plain := key.(*syntax.Literal); plain {
		return key
	}
	return callTo(wholeName, at, metered(key))
}

func meterComprehension(e *syntax.Comprehension) {
	meter(&e.Body)
	for _, clause := range e.Clauses {
		switch c := clause.(type) {
		case *syntax.ForClause:
			meter(&c.Vars, &c.X)
		case *syntax.IfClause:
			meter(&c.Cond)
		}
	}
}

func name(text string, at syntax.Position) *syntax.Ident {
	return &syntax.Ident{NamePos: at, Name: text}
}

func callTo(function string, at syntax.Position, args ...syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: name(function, at), Lparen: at, Args: args, Rparen: at}
}
