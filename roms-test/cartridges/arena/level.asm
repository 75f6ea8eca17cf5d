; Turns the map's text into tiles and objects, and draws the backdrop.

; Blocks, in the order of the picture ART_BLOCKS.
BLOCK_AIR		equ	0
BLOCK_EARTH		equ	1
BLOCK_TURF		equ	2		; earth with none above it
BLOCK_STONE		equ	3
BLOCK_FLOWERS		equ	4
BLOCK_GRASS		equ	5
BLOCK_SIGN		equ	6

			rsreset
LEGEND_CHARACTER	rs.b	1
LEGEND_TILE		rs.b	1		; a BLOCK_, plus TILE_SOLID
LEGEND_OBJECT		rs.b	1		; the ID_ of who starts here
			rs.b	1
LEGEND_BYTES		equ	__rs

; legend CHARACTER,TILE,OBJECT
legend	macro
	dc.b	\1,\2,\3,0
	endm

TileMap:
	dc.w	MAP_COLUMNS,MAP_ROWS
	dc.l	Tiles

; Calls the routine at a3 for each cell of the map, row by row, with a2 = the
; cell's legend, d6.w = its column and d7.w = its row. It may change d0-d5, a0, a1
; and a5.
ForEachCell:
	lea	MapLegend(pc),a0
	moveq	#LEGEND_BYTES,d0
	bsr.w	IndexLegend
	lea	YardMap(pc),a4
	tst.w	(Level).w
	beq.s	.chosen
	lea	ActMap(pc),a4
.chosen:
	moveq	#0,d7
.row:
	moveq	#0,d6
.cell:
	moveq	#0,d0
	move.b	(a4)+,d0
	lea	(LegendIndex).w,a2
	move.b	(a2,d0.w),d0
	lsl.w	#2,d0				; LEGEND_BYTES
	lea	MapLegend(pc),a2
	adda.w	d0,a2
	jsr	(a3)
	addq.w	#1,d6
	cmpi.w	#MAP_COLUMNS,d6
	blo.s	.cell
	addq.w	#1,d7
	cmpi.w	#MAP_ROWS,d7
	blo.s	.row
	rts

LoadTiles:
	lea	(Tiles).w,a5
	lea	.cell(pc),a3
	bra.s	ForEachCell
.cell:
	moveq	#0,d3
	move.b	LEGEND_TILE(a2),d3
	move.b	d3,(a5)+
	beq.s	.done
	cmpi.b	#TILE_SOLID+BLOCK_EARTH,d3
	bne.s	.draw
	tst.w	d7
	beq.s	.draw
	cmp.b	-1-MAP_COLUMNS(a5),d3
	beq.s	.draw
	moveq	#BLOCK_TURF,d3
.draw:
	andi.w	#TILE_SOLID-1,d3
	lsl.w	#2,d3				; four patterns each
	addi.w	#ART_BLOCKS,d3
	move.w	#VRAM_PLANE_A,d0
	bra.w	DrawBlock
.done:
	rts

; Puts the player and every other object back where the map or a checkpoint has them.
StartLevel:
	move.w	#FULL_HEALTH,(Health).w
	lea	(FreshObjects).w,a0
	lea	(Player).w,a1
	move.w	#(1+OBJECT_SLOTS)*OBJECT_BYTES/4-1,d0
.copy:
	move.l	(a0)+,(a1)+
	dbf	d0,.copy
	tst.w	(CheckpointX).w
	beq.s	.done
	move.w	(CheckpointX).w,(Player+OBJECT_X).w
	move.w	(CheckpointY).w,(Player+OBJECT_Y).w
.done:
	rts

; Fills FreshObjects from the map. Objects that find no free slot are left out.
LoadObjects:
	lea	(FreshObjects+OBJECT_BYTES).w,a5
	lea	.cell(pc),a3
	bra.w	ForEachCell
.cell:
	moveq	#0,d0
	move.b	LEGEND_OBJECT(a2),d0
	beq.s	.done
	lea	(FreshObjects).w,a0
	cmpi.b	#ID_PLAYER,d0
	beq.s	.spawn
	cmpa.w	#FreshObjects+OBJECT_BYTES*(1+OBJECT_SLOTS),a5
	beq.s	.done
	movea.l	a5,a0
	lea	OBJECT_BYTES(a5),a5
.spawn:
	bsr.w	BecomeKind
	move.w	d6,d0
	lsl.w	#4,d0
	addq.w	#8,d0
	move.w	d0,OBJECT_X(a0)
	move.w	d7,d0
	addq.w	#1,d0
	lsl.w	#4,d0
	moveq	#0,d1
	move.b	OBJECT_HALF_HEIGHT(a0),d1
	sub.w	d1,d0				; standing on the cell's lower edge
	move.w	d0,OBJECT_Y(a0)
.done:
	rts

; band ART,COLUMNS,ROWS,RATE: a picture that repeats across the backdrop, and
; moves RATE sixteenths as fast as the level. The bands fill the screen's rows.
band	macro
	dc.w	\1,\2,\3,\4
	endm

Backdrop:
	band	ART_HIGH_SKY,1,4,0
	band	ART_CLOUDS,16,3,3
	band	ART_MIDDLE_SKY,1,3,0
	band	ART_FAR_CLOUDS,16,2,1
	band	ART_LOW_SKY,1,2,0
	band	ART_MOUNTAINS,16,6,2
	band	ART_FOREST,8,4,6
	band	ART_DEPTHS,1,4,0
	dc.w	0

DrawBackdrop:
	lea	Backdrop(pc),a0
	move.w	#VRAM_PLANE_B,d4
.band:
	move.w	(a0)+,d3
	beq.s	.done
	movem.w	(a0)+,d1/d2/d5
	moveq	#0,d5
.repeat:
	move.w	d4,d0
	add.w	d5,d0
	add.w	d5,d0
	bsr.w	DrawPicture
	add.w	d1,d5
	cmpi.w	#PLANE_COLUMNS,d5
	blo.s	.repeat
	mulu.w	#PLANE_COLUMNS*2,d2
	add.w	d2,d4
	bra.s	.band
.done:
	rts

ScrollBackdrop:
	lea	Backdrop(pc),a0
	lea	(ScrollB).w,a1
.band:
	tst.w	(a0)+
	beq.s	.done
	movem.w	(a0)+,d0-d2			; columns, rows, rate
	mulu.w	(CameraX).w,d2
	lsr.l	#4,d2
	neg.w	d2
.row:
	move.w	d2,(a1)+
	subq.w	#1,d1
	bne.s	.row
	bra.s	.band
.done:
	rts
