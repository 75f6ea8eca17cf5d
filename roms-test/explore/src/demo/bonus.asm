; A bonus for each kind of enemy, with a bug: the id is not doubled to index the table of words.
; An even id reads the wrong bonus, and an odd one crashes the game.

	hook	DefeatEnemy,AddBonus

; a1 is the enemy.
AddBonus:
	moveq	#0,d0
	move.b	obj_id(a1),d0
	move.w	.bonuses(pc,d0.w),d0
	add.l	d0,game_score
	rts

.bonuses:
	dc.w	0,0,50,20,0,0,0,200
