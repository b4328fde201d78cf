"use strict";(()=>{var f=class extends Error{},w=class{#e;constructor(e){this.#e=e}async challenge(e,t){let o=await this.#t("challenge",{sitekey:e},t);return{...o,url:o.url.startsWith("/")?this.#e+o.url:o.url}}answer(e,t,o){return this.#t("answer",{token:e,answer:t},o)}renew(e,t){return this.#t("renew",{token:e},t)}async#t(e,t,o){let i=await fetch(`${this.#e}/v1/${e}`,{method:"POST",body:JSON.stringify(t),credentials:"omit",signal:AbortSignal.any([o,AbortSignal.timeout(2e4)])}),n=await i.json();if(!i.ok)throw new f(n.error);return n}};function s(r,e={},...t){let o=document.createElement(r);for(let[i,n]of Object.entries(e))o.setAttribute(i,n);return o.append(...t),o}var a={start:"I\u2019m not a robot",solved:"Verified",lapsed:"Expired. Check the box again.",title:"Challenge",picture:"A challenge that must be solved by sight",field:"Characters",option:r=>`Picture ${r}`,pick:(r,e)=>r===e?`Pick ${r}.`:`Pick ${r} to ${e}.`,type:"Capitals do not matter.",verify:"Verify",another:"New challenge",close:"Close",loading:"Loading\u2026",checking:"Checking\u2026",wrong:"That was not right. Try this one.",expired:"That one expired. Try this one.",busy:"The service is busy. Try again shortly.",offline:"The service cannot be reached. Try again.",misconfigured:"This site\u2019s key is not set up for this page."};function T(r){return r.options?F(r):z()}function z(){let r=s("input",{"aria-label":a.field,"aria-describedby":"prompt",autocomplete:"off",autocorrect:"off",autocapitalize:"characters",spellcheck:"false",maxlength:"32"});return{controls:[r],overlay:[],hint:a.type,focus:()=>r.focus(),answer:()=>r.value.trim()||void 0}}function F({options:r=[],groups:e=[],width:t,height:o}){let i=new Set,n=r.map(([l,h,d,b],x)=>{let C=s("button",{type:"button",class:"option","aria-label":a.option(x+1)}),y=(M,j)=>`${100*M/j}%`;return Object.assign(C.style,{left:y(l,t),top:y(h,o),width:y(d,t),height:y(b,o)}),C.onclick=()=>p(x),C}),c=()=>{for(let[l,h]of n.entries())h.ariaPressed=String(i.has(l))},p=l=>{if(!i.delete(l)){let h=e.find(d=>d.max===1&&d.options.includes(l));for(let d of h?.options??[])i.delete(d);i.add(l)}c()},m=l=>e.reduce((h,d)=>h+d[l],0),$=()=>e.every(({options:l,min:h,max:d})=>{let b=l.filter(x=>i.has(x)).length;return h<=b&&b<=d});return c(),{controls:[],overlay:n,hint:a.pick(m("min"),m("max")),focus:()=>n[0]?.focus(),answer:()=>$()?[...i]:void 0}}var v=class{node;#e=s("h2",{id:"prompt"});#t=s("p",{role:"status"});#r=s("div",{class:"stage"});#i=s("button",{class:"verify"},a.verify);#o;#a;#n;#l=new AbortController;#s;constructor(e,t,o){this.#o=e,this.#a=t,this.#n=o;let i=s("button",{type:"button"},a.another),n=s("button",{type:"button",class:"close","aria-label":a.close},"\xD7"),c=s("header",{},this.#e,n),p=s("form",{},c,this.#t,this.#r,s("footer",{},i,this.#i));this.node=s("dialog",{"aria-labelledby":"prompt"},p),i.onclick=()=>this.#h(),n.onclick=()=>this.node.close(),p.onsubmit=m=>{m.preventDefault(),this.#f()}}open(){this.node.showModal(),this.#s?this.#s.form.focus():this.#h()}reset(){this.#d(""),this.node.close()}#d(e){return this.#l.abort(),this.#l=new AbortController,this.#s=void 0,this.#i.disabled=!0,this.#r.inert=!0,this.#c(e),this.#l.signal}#c(e,t=!1){this.#t.textContent=e,this.#t.classList.toggle("problem",t)}async#h(e){let t=this.#d(a.loading);this.#r.hasChildNodes()||(this.#e.textContent=a.title);try{let o=await this.#o.challenge(this.#a,t),i=s("img",{src:o.url,alt:a.picture,draggable:"false"});await i.decode(),t.throwIfAborted();let n=T(o);this.#s={challenge:o,form:n},this.#e.textContent=o.prompt,this.#r.replaceChildren(s("div",{class:"picture"},i,...n.overlay),...n.controls),this.#r.inert=this.#i.disabled=!1,this.#c(e?`${e} ${n.hint}`:n.hint,!!e),n.focus(),this.#p(o,t)}catch(o){t.aborted||this.#u(o)}}#p(e,t){let n=setTimeout(async()=>{if(!this.node.open)return this.reset();try{Object.assign(e,await this.#o.renew(e.token,t)),e.expires_in>30&&this.#p(e,t)}catch{}},1e3*(e.expires_in-30));t.addEventListener("abort",()=>clearTimeout(n))}async#f(){if(!this.#s)return;let{challenge:e,form:t}=this.#s,o=t.answer();if(!o)return e.options&&this.#c(t.hint,!0),t.focus();let i=this.#d(a.checking);try{let n=await this.#o.answer(e.token,o,i);if(i.throwIfAborted(),!n.success)return await this.#h(n.error==="wrong-answer"?a.wrong:a.expired);this.reset(),this.#r.replaceChildren(),this.#n.passed(n.response,n.expires_in)}catch(n){i.aborted||this.#u(n)}}#u(e){let t=e instanceof f?e.message:"network-error",o=t==="invalid-sitekey"||t==="invalid-origin";this.#e.textContent=a.title,this.#r.replaceChildren(),this.#c(o?a.misconfigured:e instanceof f?a.busy:a.offline,!0),this.#n.failed(t)}};var A=`* {
  box-sizing: border-box;
}
.frame {
  --ground: light-dark(#fff, #22252b);
  --ink: light-dark(#1b1e24, #f0f1f4);
  --soft: light-dark(#565c68, #b4b9c4);
  --line: light-dark(#858b96, #7d8491);
  --accent: light-dark(#2350d0, #9ab4ff);
  all: initial;
  color-scheme: light;
  box-sizing: border-box;
  position: relative;
  display: block;
  width: 304px;
  max-width: 100%;
  height: 76px;
  border: 1px solid light-dark(#d3d6dd, #444955);
  border-radius: 10px;
  background: var(--ground);
  color: var(--ink);
  font:
    15px / 1.35 system-ui,
    sans-serif;
}
[data-theme="dark"] {
  color-scheme: dark;
}
[data-theme="auto"] {
  color-scheme: light dark;
}
button,
input {
  min-height: 40px;
  padding: 0 12px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: none;
  color: inherit;
  font: inherit;
}
button {
  cursor: pointer;
}
:focus-visible {
  outline: 3px solid var(--accent);
  outline-offset: 1px;
}
.box {
  display: flex;
  align-items: center;
  gap: 12px;
  width: 100%;
  height: 100%;
  padding: 0 16px;
  border: 0;
}
.box::before {
  content: "";
  flex: none;
  width: 24px;
  height: 24px;
  border: 2px solid var(--line);
  border-radius: 6px;
}
.box[aria-checked="true"]::before,
.option[aria-pressed="true"]::before {
  content: "\u2713" / "";
  border-color: var(--accent);
  background: var(--accent);
  color: var(--ground);
  font:
    700 17px / 24px system-ui,
    sans-serif;
  text-align: center;
}
.note,
.brand {
  position: absolute;
  bottom: 6px;
  color: var(--soft);
  font-size: 12px;
  pointer-events: none;
}
.note {
  left: 56px;
}
.brand {
  right: 10px;
}
dialog {
  width: 320px;
  max-width: 100vw;
  max-height: 100dvh;
  padding: 12px;
  border: 0;
  border-radius: 12px;
  background: var(--ground);
  color: inherit;
  box-shadow: 0 8px 40px #0006;
}
dialog::backdrop {
  background: #0005;
}
header,
footer {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
}
footer {
  flex-wrap: wrap;
  margin-top: 10px;
}
h2 {
  margin: 0;
  font-size: 17px;
  overflow-wrap: anywhere;
}
p {
  margin: 0 0 8px;
  color: var(--soft);
  font-size: 14px;
}
.problem {
  color: light-dark(#b3261e, #ffb4ab);
}
.close {
  flex: none;
  min-height: 32px;
  padding: 0 8px;
  border: 0;
  font-size: 22px;
}
.stage[inert] {
  opacity: 0.4;
}
.picture {
  position: relative;
}
img {
  display: block;
  width: 100%;
  border-radius: 4px;
}
input {
  width: 100%;
  margin-top: 10px;
  font-size: 20px;
  letter-spacing: 0.15em;
  text-transform: uppercase;
}
.option {
  position: absolute;
  min-height: 0;
  padding: 0;
  border: 0;
  border-radius: 2px;
}
.option[aria-pressed="true"] {
  border: 4px solid var(--accent);
}
.option[aria-pressed="true"]::before {
  position: absolute;
  top: 0;
  left: 0;
  width: 24px;
  border-radius: 0 0 8px;
}
.verify {
  padding: 0 22px;
  border-color: var(--accent);
  background: var(--accent);
  color: var(--ground);
  font-weight: 600;
}
.verify:disabled {
  opacity: 0.5;
  cursor: default;
}
`;function g(r,e){let t=typeof r=="string"?Reflect.get(window,r):r;typeof t=="function"&&queueMicrotask(()=>t(e))}var E=new CSSStyleSheet;E.replaceSync(A);var k=class{#e=s("div");#t=s("input",{type:"hidden",name:"g-recaptcha-response"});#r=s("button",{type:"button",role:"checkbox",class:"box"},a.start);#i=s("span",{role:"status",class:"note"});#o;#a;constructor(e,t,o){this.#o=new v(e,o.sitekey??"",{passed:(c,p)=>{this.#n(c,a.solved),this.#a=setTimeout(()=>{this.#n("",a.lapsed),g(o["expired-callback"])},1e3*p),g(o.callback,c)},failed:c=>g(o["error-callback"],c)});let i=s("div",{class:"frame","data-theme":o.theme??"light"});i.append(this.#r,this.#i,s("span",{class:"brand"},"Gestalt"),this.#o.node);let n=this.#e.attachShadow({mode:"open"});n.adoptedStyleSheets=[E],n.append(i),this.#r.onclick=()=>{this.response||this.#o.open()},this.#n("",""),t.append(this.#e,this.#t)}get response(){return this.#t.value}reset(){this.#o.reset(),this.#n("","")}remove(){this.reset(),this.#e.remove(),this.#t.remove()}#n(e,t){clearTimeout(this.#a),this.#t.value=e,this.#r.ariaChecked=String(e!==""),this.#i.textContent=t}};var S=new URL(document.currentScript.src),B=new w(new URL(".",S).href.slice(0,-1)),u=[];function O(r){let e=r===void 0?u.find(Boolean):u[r];if(!e)throw new Error(`Gestalt: there is no widget ${r??"on this page"}`);return e.widget}function P(r,e={}){let t=typeof r=="string"?document.getElementById(r):r;if(!t)throw new Error(`Gestalt: there is no element with the id ${r}`);let o=u.findIndex(c=>c?.container===t);o>=0&&L(o);let i=[...t.attributes].filter(({name:c})=>c.startsWith("data-")),n=Object.fromEntries(i.map(({name:c,value:p})=>[c.slice(5),p]));return u.push({container:t,widget:new k(B,t,{...n,...e})})-1}function L(r=u.findIndex(Boolean)){u[r]?.widget.remove(),u[r]=void 0}function G(r){document.readyState==="loading"?document.addEventListener("DOMContentLoaded",r):queueMicrotask(r)}if(!Reflect.get(window,"gestalt")?.render){let r={render:P,remove:L,ready:G,reset:e=>O(e).reset(),getResponse:e=>O(e).response};Object.assign(window,{gestalt:r,grecaptcha:r}),G(()=>{if(S.searchParams.get("render")!=="explicit")for(let e of document.querySelectorAll(".g-recaptcha[data-sitekey]"))u.some(t=>t?.container===e)||P(e);g(S.searchParams.get("onload"))})}})();
