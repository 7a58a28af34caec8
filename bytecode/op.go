package bytecode

// Op is an opcode of the portable instruction set. The numbers are part of the .xlb format: add new ones at the end.
//
// In the meanings below, A is the register Instr.Dst, X0, X1… are the operands Instr.Args, T is Instr.Target, and
// slot is the entry Instr.Cap of the capability table. A jump to T at or before its own place needs a slot that Loops.
type Op uint8

// The opcodes.
const (
	Move              Op = iota // A := X0
	CallSlot                    // A := slot(X…); in a General function, slot runs the statement node X0
	CallMove                    // A := X0; a call of slot whose paths were resolved, leaving only this, or nothing
	CallEach                    // for each node n of the selection X0: n's value := slot(n's value, X1…)
	Intrinsic                   // A := slot(X…), for a part of the language itself, which needs no grant
	SlotValue                   // A := slot, as a value
	Jump                        // go to T
	JumpIf                      // go to T if X0 is true, by the rule of the program's language
	JumpUnless                  // go to T if X0 is false
	JumpEqual                   // go to T if X0 equals X1, as in Hyperlambda's eq
	JumpSame                    // go to T if X0 and X1 are the same object, scalar or symbol
	JumpUnlessSame              // go to T if they are not
	JumpUnlessClosure           // go to T if X0 was not made by Closure
	Try                         // on a failure in the instructions from here to T: A := what was raised; go to T
	Return                      // return X0
	ReturnIfSet                 // return X0 if it is not null
	Invoke                      // A := function T called with X…
	Call                        // A := X0 called with X0, X1…; a closure gets itself as its first argument
	TailCall                    // return X0 called with X0, X1…, in place of this frame
	Closure                     // A := a closure of function T that captures X…
	Captured                    // A := captured value T
	NewCell                     // A := a new cell that holds X0
	GetCell                     // A := the content of the cell X0
	SetCell                     // the content of the cell X0 := X1
	GetGlobal                   // A := global T, which must not be empty
	SetGlobal                   // global T := X0
	Select                      // A := the selection of path X1 from node X0, with X2… for its inner expressions
	Read                        // A := the value of the one node of that selection, or null; X1 null reads X0 itself
	Walk                        // A := an iterator over that selection, or if X1 is null over the selection X0
	Next                        // A := the next item of the iterator X0, which is told X1; with none left, go to T
	Copy                        // A := a copy of the node X0
	Build                       // A := a new tree, made by the Plan X0 from X1…

	opCount
)

// A Plan is a string that describes one tree in document order, a byte per step. Steps take operands in turn.
const (
	PlanOpen        = '(' // begin a node; takes its name and its value
	PlanClose       = ')' // end it
	PlanCopy        = 'c' // append copies of the nodes of a selection
	PlanCopySeveral = 's' // the same if it has several nodes, and otherwise nothing
	PlanMove        = 'm' // take over the children of a node that Build, Copy or a slot made for the purpose
)

// TargetKind says what an instruction's Target indexes.
type TargetKind uint8

// The kinds of target.
const (
	NoTarget TargetKind = iota
	CodeTarget
	FunctionTarget
	CapturedTarget
	GlobalTarget
)

// Use says whether an opcode carries a capability.
type Use uint8

// The uses of a capability.
const (
	Never Use = iota
	Optionally
	Always
)

// Many, as a greatest count, is no limit.
const Many = -1

// Form describes an opcode's operands. The codec, the verifier, the disassembler and the linker all work from it.
type Form struct {
	Mnemonic string
	// Writes is whether there is a Dst.
	Writes           bool
	MinArgs, MaxArgs int
	Target           TargetKind
	Cap              Use
	// Power is what the slot must have.
	Power Power
	// Ends is whether control never reaches the next instruction.
	Ends bool
}

var forms = [opCount]Form{
	Move:              {Mnemonic: "MOVE", Writes: true, MinArgs: 1, MaxArgs: 1},
	CallSlot:          {Mnemonic: "CALLSLOT", Writes: true, MaxArgs: Many, Cap: Always},
	CallMove:          {Mnemonic: "CALLSLOT.MOVE", Writes: true, MinArgs: 1, MaxArgs: 1, Cap: Always},
	CallEach:          {Mnemonic: "CALLSLOT.EACH", MinArgs: 1, MaxArgs: Many, Cap: Always},
	Intrinsic:         {Mnemonic: "INTRINSIC", Writes: true, MaxArgs: Many, Cap: Always, Power: Inherent},
	SlotValue:         {Mnemonic: "SLOTVALUE", Writes: true, Cap: Always},
	Jump:              {Mnemonic: "JUMP", Target: CodeTarget, Cap: Optionally, Ends: true},
	JumpIf:            {Mnemonic: "JUMPIF", MinArgs: 1, MaxArgs: 1, Target: CodeTarget, Cap: Optionally},
	JumpUnless:        {Mnemonic: "JUMPUNLESS", MinArgs: 1, MaxArgs: 1, Target: CodeTarget, Cap: Optionally},
	JumpEqual:         {Mnemonic: "JUMPEQUAL", MinArgs: 2, MaxArgs: 2, Target: CodeTarget, Cap: Optionally},
	JumpSame:          {Mnemonic: "JUMPSAME", MinArgs: 2, MaxArgs: 2, Target: CodeTarget, Cap: Optionally},
	JumpUnlessSame:    {Mnemonic: "JUMPUNLESSSAME", MinArgs: 2, MaxArgs: 2, Target: CodeTarget, Cap: Optionally},
	JumpUnlessClosure: {Mnemonic: "JUMPUNLESSCLOSURE", MinArgs: 1, MaxArgs: 1, Target: CodeTarget},
	Try:               {Mnemonic: "TRY", Writes: true, Target: CodeTarget, Cap: Always, Power: Catches},
	Return:            {Mnemonic: "RETURN", MinArgs: 1, MaxArgs: 1, Cap: Optionally, Ends: true},
	ReturnIfSet:       {Mnemonic: "RETURNIFSET", MinArgs: 1, MaxArgs: 1, Cap: Optionally},
	Invoke:            {Mnemonic: "INVOKE", Writes: true, MaxArgs: Many, Target: FunctionTarget, Cap: Always, Power: Calls},
	Call:              {Mnemonic: "CALL", Writes: true, MinArgs: 1, MaxArgs: Many},
	TailCall:          {Mnemonic: "TAILCALL", MinArgs: 1, MaxArgs: Many, Ends: true},
	Closure:           {Mnemonic: "CLOSURE", Writes: true, MaxArgs: Many, Target: FunctionTarget, Cap: Always, Power: Defines},
	Captured:          {Mnemonic: "CAPTURED", Writes: true, Target: CapturedTarget},
	NewCell:           {Mnemonic: "NEWCELL", Writes: true, MinArgs: 1, MaxArgs: 1, Cap: Optionally},
	GetCell:           {Mnemonic: "GETCELL", Writes: true, MinArgs: 1, MaxArgs: 1},
	SetCell:           {Mnemonic: "SETCELL", MinArgs: 2, MaxArgs: 2, Cap: Optionally},
	GetGlobal:         {Mnemonic: "GETGLOBAL", Writes: true, Target: GlobalTarget},
	SetGlobal:         {Mnemonic: "SETGLOBAL", MinArgs: 1, MaxArgs: 1, Target: GlobalTarget, Cap: Always, Power: Defines},
	Select:            {Mnemonic: "SELECT", Writes: true, MinArgs: 2, MaxArgs: Many},
	Read:              {Mnemonic: "READ", Writes: true, MinArgs: 2, MaxArgs: Many},
	Walk:              {Mnemonic: "WALK", Writes: true, MinArgs: 2, MaxArgs: Many},
	Next:              {Mnemonic: "NEXT", Writes: true, MinArgs: 2, MaxArgs: 2, Target: CodeTarget},
	Copy:              {Mnemonic: "COPY", Writes: true, MinArgs: 1, MaxArgs: 1},
	Build:             {Mnemonic: "BUILD", Writes: true, MinArgs: 1, MaxArgs: Many},
}

// Valid reports whether op is an opcode.
func (op Op) Valid() bool { return op < opCount }

// Form returns the description of a valid opcode.
func (op Op) Form() *Form { return &forms[op] }

func (op Op) String() string {
	if !op.Valid() {
		return "INVALID"
	}
	return forms[op].Mnemonic
}
