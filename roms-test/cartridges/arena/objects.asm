; Everything but the player, and the moves that all objects share. a0 is the object.

GRAVITY			equ	$038
TERMINAL_SPEED		equ	$1000
BEETLE_SPEED		equ	$080
SPRING_TICKS		equ	12
PUFF_TICKS		equ	18
FRAME_PATTERNS		equ	9		; every frame is 24 x 24 pixels

; kind ROUTINE,HALF_WIDTH,HALF_HEIGHT,COLLISION,FACES_LEFT
kind	macro
	dc.l	\1
	dc.b	\3,\2,\4,\5
	endm

; In the order of the ID_ numbers.
Kinds:
	kind	UpdatePlayer,7,11,COLLISION_NONE,0
	kind	UpdateWasp,8,8,COLLISION_ENEMY,1
	kind	UpdateBeetle,9,7,COLLISION_ENEMY,1
	kind	UpdateCactus,6,11,COLLISION_HARMFUL,0
	kind	UpdateSpring,7,4,COLLISION_SPRING,0
	kind	UpdatePuff,1,1,COLLISION_NONE,0
	kind	UpdateUrchin,9,9,COLLISION_SPIKED,1
	kind	UpdatePlatform,12,3,COLLISION_PLATFORM,0
	kind	UpdateSwitch,7,4,COLLISION_SWITCH,0
	kind	UpdateGate,8,8,COLLISION_NONE,0
	kind	UpdateCheckpoint,4,12,COLLISION_CHECKPOINT,0
	kind	UpdateGoal,8,12,COLLISION_GOAL,0

; Makes the object one of kind d0.w. Changes d0.
BecomeKind:
	move.b	d0,OBJECT_ID(a0)
	lsl.w	#3,d0
	move.w	Kinds-8+4(pc,d0.w),OBJECT_HALF_HEIGHT(a0)	; and the width
	move.b	Kinds-8+6(pc,d0.w),OBJECT_COLLISION(a0)
	move.b	Kinds-8+7(pc,d0.w),OBJECT_STATUS(a0)
	clr.w	OBJECT_TIMER(a0)
	rts

UpdateObjects:
	lea	(Objects).w,a0
	moveq	#OBJECT_SLOTS-1,d7
.object:
	moveq	#0,d0
	move.b	OBJECT_ID(a0),d0
	beq.s	.next
	lsl.w	#3,d0
	lea	Kinds-8(pc),a1
	movea.l	(a1,d0.w),a1
	jsr	(a1)
.next:
	lea	OBJECT_BYTES(a0),a0
	dbf	d7,.object
	rts

; Moves the object by its velocity, as far as the tiles allow.
; Out:	d0.w = TOUCHES_ bits. Changes d1 and a1.
MoveObject:
	moveq	#0,d0
	move.b	OBJECT_HALF_WIDTH(a0),d0
	moveq	#0,d1
	move.b	OBJECT_HALF_HEIGHT(a0),d1
	lea	TileMap(pc),a1
	addq.l	#OBJECT_X,a0
	bsr.w	TileCollide
	subq.l	#OBJECT_X,a0
	rts

; The same, and then gravity unless the object is on the ground.
FallObject:
	bsr.s	MoveObject
	btst	#TOUCHES_GROUND,d0
	bne.s	.done
	cmpi.w	#TERMINAL_SPEED,OBJECT_Y_VEL(a0)
	bgt.s	.done
	addi.w	#GRAVITY,OBJECT_Y_VEL(a0)
.done:
	rts

; Shows the frame at d0.w, or the next one while bit d1 of the tick is set.
Alternate:
	move.w	(Tick).w,d2
	btst	d1,d2
	beq.s	.show
	addi.w	#FRAME_PATTERNS,d0
.show:
	move.w	d0,OBJECT_ART(a0)
	rts

; Hovers on the spot.
UpdateWasp:
	bsr.s	MoveObject
	move.w	#ART_WASP,d0
	moveq	#1,d1
	bra.s	Alternate

; Patrols, turning at walls and at edges.
UpdateBeetle:
	move.w	#BEETLE_SPEED,d3
	moveq	#0,d4
	move.b	OBJECT_HALF_WIDTH(a0),d4
	btst	#STATUS_FACES_LEFT,OBJECT_STATUS(a0)
	beq.s	.walk
	neg.w	d3
	not.w	d4
.walk:
	move.w	d3,OBJECT_X_VEL(a0)
	bsr.s	FallObject
	tst.w	OBJECT_X_VEL(a0)
	beq.s	.turn
	btst	#TOUCHES_GROUND,d0
	beq.s	.animate
	move.w	OBJECT_X(a0),d0
	add.w	d4,d0
	asr.w	#4,d0
	move.w	OBJECT_Y(a0),d1
	asr.w	#4,d1
	addq.w	#1,d1
	bsr.w	TileAtColumnRow			; the ground ahead
	bmi.s	.animate
.turn:
	bchg	#STATUS_FACES_LEFT,OBJECT_STATUS(a0)
.animate:
	move.w	#ART_BEETLE,d0
	moveq	#3,d1
	bra.s	Alternate

UpdateCactus:
	move.w	#ART_CACTUS,OBJECT_ART(a0)
	bra.w	FallObject

UpdateSpring:
	move.w	#ART_SPRING,OBJECT_ART(a0)
	tst.w	OBJECT_TIMER(a0)
	beq.w	FallObject
	subq.w	#1,OBJECT_TIMER(a0)
	addi.w	#FRAME_PATTERNS,OBJECT_ART(a0)
	bra.w	FallObject

; What a defeated enemy leaves: three frames of smoke.
UpdatePuff:
	moveq	#0,d0
	move.w	OBJECT_TIMER(a0),d0
	addq.w	#1,OBJECT_TIMER(a0)
	cmpi.w	#PUFF_TICKS,d0
	beq.s	.vanish
	divu.w	#PUFF_TICKS/3,d0
	mulu.w	#FRAME_PATTERNS,d0
	addi.w	#ART_PUFF,d0
	move.w	d0,OBJECT_ART(a0)
	rts
.vanish:
	clr.l	OBJECT_ID(a0)			; and OBJECT_ART
	rts
