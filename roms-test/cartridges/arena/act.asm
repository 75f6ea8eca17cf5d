; The act: a level with an end, and the objects that only it has.

PLATFORM_TICKS		equ	160		; for each way, at a pixel a tick
SPIKES_HEIGHT		equ	12		; a player higher than this over an urchin meets its spikes

ChooseLevel:
	bsr.w	ReadPad
	btst	#BUTTON_START,(PadHeld).w
	beq.s	.chosen
	move.w	#LEVEL_ACT,(Level).w
.chosen:
	clr.l	(PadHeld).w			; and the other buttons, so that tick 1 sees a fresh press
	tst.w	(Level).w
	beq.s	.done
	lea	(ActSheet).l,a0
	bra.w	LoadSheet
.done:
	rts

; In the Update routines, a0 is the object.

UpdateUrchin:
	move.w	#ART_URCHIN,OBJECT_ART(a0)
	bra.w	FallObject

; Goes to the right, and back again.
UpdatePlatform:
	move.w	#ART_PLATFORM,OBJECT_ART(a0)
	move.w	#$100,OBJECT_X_VEL(a0)
	addq.w	#1,OBJECT_TIMER(a0)
	cmpi.w	#PLATFORM_TICKS,OBJECT_TIMER(a0)
	bls.w	MoveObject
	neg.w	OBJECT_X_VEL(a0)
	cmpi.w	#2*PLATFORM_TICKS,OBJECT_TIMER(a0)
	blo.w	MoveObject
	clr.w	OBJECT_TIMER(a0)
	bra.w	MoveObject

UpdateSwitch:
	move.w	#ART_SWITCH,OBJECT_ART(a0)
	tst.b	(SwitchIsOn).w
	bne.s	ShowSecondFrame
	rts

; Stands in a solid tile, and takes it away once the switch is on.
UpdateGate:
	move.w	#ART_GATE,OBJECT_ART(a0)
	tst.b	(SwitchIsOn).w
	beq.s	.done
	move.w	OBJECT_Y(a0),d0
	lsr.w	#4,d0
	mulu.w	#MAP_COLUMNS,d0
	move.w	OBJECT_X(a0),d1
	lsr.w	#4,d1
	add.w	d1,d0
	lea	(Tiles).w,a1
	clr.b	(a1,d0.w)
	moveq	#ID_PUFF,d0
	bra.w	BecomeKind
.done:
	rts

UpdateCheckpoint:
	move.w	#ART_CHECKPOINT,OBJECT_ART(a0)
	move.w	OBJECT_X(a0),d0
	cmp.w	(CheckpointX).w,d0
	beq.s	ShowSecondFrame
	rts

ShowSecondFrame:
	addi.w	#FRAME_PATTERNS,OBJECT_ART(a0)
	rts

UpdateGoal:
	move.w	#ART_GOAL,OBJECT_ART(a0)
	rts

; The player (a0) touches the object at a1, whose collision type is in d2.
TouchActObject:
	cmpi.b	#COLLISION_PLATFORM,d2
	beq.s	TouchPlatform
	cmpi.b	#COLLISION_SWITCH,d2
	beq.s	TouchSwitch
	cmpi.b	#COLLISION_CHECKPOINT,d2
	beq.s	TouchCheckpoint
	cmpi.b	#COLLISION_GOAL,d2
	beq.s	TouchGoal

TouchUrchin:
	move.w	OBJECT_Y(a1),d0
	sub.w	OBJECT_Y(a0),d0
	cmpi.w	#SPIKES_HEIGHT,d0
	bgt.w	HurtPlayer
	bra.w	TouchEnemy

TouchSwitch:
	move.b	#1,(SwitchIsOn).w
	rts

TouchCheckpoint:
	move.w	OBJECT_X(a1),(CheckpointX).w
	move.w	OBJECT_Y(a1),(CheckpointY).w
	rts

TouchGoal:
	move.b	#1,(IsFinished).w
	rts

; Carries a player who comes from above. He stands a pixel deep in the platform,
; so that he touches it again on the next tick.
TouchPlatform:
	tst.w	OBJECT_Y_VEL(a0)
	bmi.s	.done
	move.w	OBJECT_Y(a1),d0
	cmp.w	OBJECT_Y(a0),d0
	blt.s	.done
	move.b	OBJECT_HALF_HEIGHT(a0),d1
	add.b	OBJECT_HALF_HEIGHT(a1),d1
	ext.w	d1
	sub.w	d1,d0
	addq.w	#1,d0
	move.w	d0,OBJECT_Y(a0)
	clr.w	OBJECT_Y_VEL(a0)
	move.b	OBJECT_X_VEL(a1),d0
	ext.w	d0
	add.w	d0,OBJECT_X(a0)
	bra.w	Land
.done:
	rts
