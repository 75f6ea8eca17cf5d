; The main loop, and what the screen shows of each tick.

SOUND_JUMP		equ	0
SOUND_POP		equ	1
SOUND_HURT		equ	2
SOUND_SPRING		equ	3
SOUND_DASH		equ	4		; for mods
SOUND_COUNT		equ	5

Sounds:
	sound	320,-14,12
	sound	90,30,8
	sound	300,28,20
	sound	600,-32,16
	sound	200,-16,10

Main:
	lea	(FontSheet).l,a0
	bsr.w	LoadSheet
	lea	(CreatureSheet).l,a0
	bsr.w	LoadSheet
	lea	(BlockSheet).l,a0
	bsr.w	LoadSheet
	lea	(BackdropSheet).l,a0
	bsr.w	LoadSheet
	bsr.w	DrawBackdrop
	bsr.w	ChooseLevel
	bsr.w	LoadTiles
	bsr.w	LoadObjects
	bsr.w	StartLevel
	bsr.s	DrawTick
	bsr.w	StartPlaying

MainLoop:
	bsr.w	NextTick
	bsr.w	UpdatePlayer
	bsr.w	UpdateObjects
	bsr.s	DrawTick
	bra.s	MainLoop

DrawTick:
	move.w	(Player+OBJECT_X).w,d0
	subi.w	#SCREEN_WIDTH/2-16,d0
	move.w	#LEVEL_WIDTH-SCREEN_WIDTH,d1
	bsr.w	Clamp
	move.w	d0,(CameraX).w
	lea	(ScrollA).w,a0
	bsr.w	ScrollWithCamera
	bsr.w	ScrollBackdrop
	bsr.s	DrawHud

	bsr.w	ClearSprites
	lea	(Player).w,a0			; the other objects follow it
	moveq	#1+OBJECT_SLOTS-1,d7
.object:
	move.w	OBJECT_ART(a0),d3
	beq.s	.next
	btst	#STATUS_FACES_LEFT,OBJECT_STATUS(a0)
	beq.s	.facing
	eori.w	#FLIP_X,d3
.facing:
	moveq	#-12,d0
	moveq	#-12,d1
	add.w	OBJECT_X(a0),d0
	add.w	OBJECT_Y(a0),d1
	move.w	#SPRITE_24_BY_24,d2
	bsr.w	AddSprite
.next:
	lea	OBJECT_BYTES(a0),a0
	dbf	d7,.object
	rts

DrawHud:
	lea	(Hud+(WINDOW_COLUMNS+2)*2).w,a1
	lea	.score(pc),a0
	bsr.w	WriteText
	move.w	(Score+2).w,d0
	moveq	#5,d1
	bsr.w	WriteNumber
	tst.b	(IsFinished).w
	beq.s	.hearts
	lea	(Hud+(WINDOW_COLUMNS+18)*2).w,a1
	bsr.w	WriteText			; the next text
.hearts:
	lea	(Hud+(WINDOW_COLUMNS+35)*2).w,a1
	move.w	(Health).w,d0
	moveq	#FULL_HEALTH,d1
	bra.w	WriteHearts

.score:	dc.b	"SCORE ",0,"CLEAR",0
	even
